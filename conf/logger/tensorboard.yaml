# A logger that takes a save_dir and is given none gets the run's folder.
tensorboard:
  _target_: pytorch_lightning.loggers.TensorBoardLogger
  name: ""
  version: tensorboard
  default_hp_metric: false
