"""Lessons: the file format, playback over the screens, the lecturer's draft, and publishing."""
