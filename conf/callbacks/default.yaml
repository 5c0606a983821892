# Set one to null to leave it out. An epoch is good if its dev score is within `tolerance` of the
# best so far. The default is wide, to catch only a run that goes wrong: the last epochs, with
# their low learning rate, predict best even where the dev loss has risen a little.
# `monitor` is dev_loss, dev_edit_distance, dev_accuracy or dev_token_accuracy.
early_stopping:
  _target_: seq2seq.training.callbacks.EarlyStopping
  monitor: dev_loss
  tolerance: 0.5
  patience: 10  # epochs in a row that are not good
best_weights:  # keep the last good epoch
  _target_: seq2seq.training.callbacks.BestWeights
  monitor: dev_loss
  tolerance: 0.5
dropout_schedule:
  _target_: seq2seq.training.callbacks.DropoutSchedule
  shape: constant  # or linear, cosine: from `start` up to model.dropout
  start: 0.0
progress_bar:
  _target_: seq2seq.training.callbacks.EpochBar
device_use:  # log the peak memory
  _target_: seq2seq.training.callbacks.DeviceUse
