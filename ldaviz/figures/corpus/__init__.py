"""Figures of documents: their tokens, their lengths and their next word."""
