"""The typed schema, and the way from a command line to it."""
