"""Examples, splits, vocabularies and batches."""
