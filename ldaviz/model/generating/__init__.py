"""The generative process: from priors to documents."""
