"""Batch variational Bayes (Blei, Ng and Jordan 2003)."""
