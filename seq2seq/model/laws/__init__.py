"""Sound laws, in plain numpy: an aligner, and a predictor that learns from its alignments."""
