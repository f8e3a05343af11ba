progress:
  _target_: emberfuse.training.callbacks.progress.ProgressBar
panels:
  _target_: emberfuse.training.callbacks.panels.Panels
  count: 4
