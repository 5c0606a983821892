defaults:
  - auto
  - _self_

accelerator: gpu  # CUDA or MPS
