accelerator: gpu  # CUDA or MPS
devices: 1
