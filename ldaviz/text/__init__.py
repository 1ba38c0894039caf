"""Text preprocessing: tokenization, normalization, stop words, phrases and stemming."""
