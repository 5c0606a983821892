"""Fitting a model, and the runs and sweeps around it."""
