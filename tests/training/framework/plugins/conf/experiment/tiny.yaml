# @package _global_
defaults:
  - override /model: tiny
  - override /loss: cued
  - override /data: msrs

checkpoint_every: 2
task: {scores: [EN]}
data: {crop: 16}
trainer: {max_steps: 7, val_check_interval: 4, log_every_n_steps: 1}
