# @package _global_
# Towards the shipped mamba: the whole network, end to end, from the weights that shipped_mamba_stage2 leaves.
defaults:
  - shipped_mamba_stage2
  - _self_

init_weights: ???
init_modules: null
task:
  frozen: []
data: {batch_size: 2, crop: 128}
loss:
  weights: {exactness: 0.11}
optimizer: {lr: 7.0e-4}
trainer: {max_steps: 5000, val_check_interval: 1000}
