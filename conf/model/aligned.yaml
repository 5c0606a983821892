# @package _global_
# Reads the source through a monotonic alignment.
model:
  name: aligned
