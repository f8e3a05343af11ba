# @package _global_
# MDSNet in the shipped form, from scratch: experiment=mdsnet scale=2, 3 or 4.
defaults:
  - override /model: mdsnet
  - override /task: upscaling
  - override /loss: l1
  - override /data: upscaling_mix
  - override /optimizer: muon

scale: 4
checkpoint_every: 500

trainer:
  max_steps: 20000
  val_check_interval: 2000
  log_every_n_steps: 50
