"""Resolve a link to a screen and render its frame. This package imports no concrete screen."""
