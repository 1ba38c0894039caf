"""Figures of the generative process and its priors."""
