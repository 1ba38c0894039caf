"""CSV, TSV and .xlsx as a grid of text cells, and the parsers of numeric and token tables."""
