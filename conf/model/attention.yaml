# @package _global_
# Adds soft attention over the source.
model:
  name: attention
