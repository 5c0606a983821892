"""A job, its folder and provenance, and what a sweep adds."""
