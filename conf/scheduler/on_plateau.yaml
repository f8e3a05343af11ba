# For task=upscaling.
_target_: emberfuse.training.tasks.upscaling.on_plateau
_partial_: true
patience: 5 # validations
