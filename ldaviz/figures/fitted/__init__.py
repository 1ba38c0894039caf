"""Figures of a model fitted to real text."""
