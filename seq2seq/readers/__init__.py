"""From files to words, and from words to a split corpus."""
