"""Evaluation of fitted topics: coherence, stability and the selection of K."""
