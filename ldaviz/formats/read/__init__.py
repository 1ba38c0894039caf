"""Readers of documents, labelled tokens, φ tables and links."""
