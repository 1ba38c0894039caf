"""Figures of the topic-word distributions φ."""
