"""Scores, significance, error kinds and sound correspondences."""
