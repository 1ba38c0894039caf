"""Writers: a corpus in each format, and the zip with its latent variables."""
