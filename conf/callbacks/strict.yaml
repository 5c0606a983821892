# Classic early stopping: only the best dev score counts, and those weights are kept.
defaults:
  - default
  - _self_

early_stopping:
  monitor: dev_edit_distance
  tolerance: 0.0
best_weights:
  monitor: dev_edit_distance
  tolerance: 0.0
