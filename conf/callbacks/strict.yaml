# Classic early stopping: only a new best dev score counts, and those weights are kept.
defaults:
  - default
  - _self_

early_stopping:
  tolerance: 0.0
best_weights:
  tolerance: 0.0
