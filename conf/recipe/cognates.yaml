# @package _global_
defaults:
  - words
  - _self_

batch:
  epoch_size: auto  # so that time hardly grows with the table
  dev_size: 50

augment:
  unknown: 0.02

trainer:
  max_epochs: 36
