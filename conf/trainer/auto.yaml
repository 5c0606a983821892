# Any argument of Lightning's Trainer can be added: +trainer.limit_train_batches=2
_target_: pytorch_lightning.Trainer
accelerator: auto  # CUDA for a model that is large enough to gain from it, else the CPU
devices: 1  # more than one train together by DDP
gradient_clip_val: 1.0  # for each member of the ensemble
