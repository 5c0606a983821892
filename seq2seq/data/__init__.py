"""Readers, splits, vocabularies and batches."""
