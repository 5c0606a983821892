accelerator: auto  # CUDA, else MPS, else the CPU
devices: 1  # more than one train together by DDP
