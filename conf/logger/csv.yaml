csv:  # writes csv/version_0/metrics.csv; a resumed run goes on in version_1
  _target_: pytorch_lightning.loggers.CSVLogger
  name: csv
