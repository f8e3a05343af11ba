progress:
  _target_: emberfuse.training.callbacks.progress.ProgressBar
learning_rate:
  _target_: lightning.pytorch.callbacks.LearningRateMonitor
  logging_interval: step
panels:
  _target_: emberfuse.training.callbacks.panels.Panels
  count: 4
