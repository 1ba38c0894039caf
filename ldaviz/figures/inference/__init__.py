"""Figures of Gibbs sampling: the full conditional and the likelihood trace."""
