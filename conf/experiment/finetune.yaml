# @package _global_
# Adapt the shipped network to your cameras: experiment=finetune data.ir=DIR data.vis=DIR
defaults:
  - override /data: folder

init_weights: mamba

optimizer:
  lr: 1.0e-4

trainer:
  max_steps: 1000
  val_check_interval: 100
