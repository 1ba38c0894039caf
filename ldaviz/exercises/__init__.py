"""Exercises for Practice and worksheets, and the check of a student's Gibbs conditional."""
