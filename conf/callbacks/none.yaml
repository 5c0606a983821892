# Train every epoch and keep the last weights.
defaults:
  - default
  - _self_

early_stopping: null
best_weights: null
dropout_schedule: null
progress_bar: false
device_use: false
