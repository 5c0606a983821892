# The sizes of Yoyodyne's own pointer-generator example, with GRUs.
seed_everything: 1
data:
  source_sep: " "
  target_sep: " "
  batch_size: 32
model:
  class_path: yoyodyne.models.PointerGeneratorGRUModel
  init_args:
    source_encoder:
      class_path: yoyodyne.models.modules.GRUEncoder
      init_args: {dropout: 0.3, embedding_size: 300, hidden_size: 100}
    decoder_dropout: 0.3
    decoder_hidden_size: 100
    embedding_size: 300
    optimizer:
      class_path: torch.optim.Adam
      init_args: {lr: 0.001}
checkpoint:
  filename: best
  monitor: val_loss
trainer:
  accelerator: cpu
  max_epochs: 100
  gradient_clip_val: 3
  enable_progress_bar: false
  enable_model_summary: false
  logger: false
  callbacks:
    - class_path: lightning.pytorch.callbacks.EarlyStopping
      init_args: {monitor: val_loss, patience: 10}
