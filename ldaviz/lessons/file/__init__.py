"""The lesson file format: its data model, parser and serializer."""
