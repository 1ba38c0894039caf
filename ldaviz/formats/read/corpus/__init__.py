"""The steps of `read_corpus`: `layout` turns files into texts, and `reader` texts into tokens."""
