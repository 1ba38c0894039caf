"""Probability vectors as points on a simplex."""
