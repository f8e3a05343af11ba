# @package _global_
# Towards the shipped mamba: stage 2 between the frozen encoder and decoder, with our losses and data.
defaults:
  - override /data: varied
  - override /loss: quality
  - override /optimizer: soap

model:
  settings: {start: transparent}
init_weights: mamba_stage1
init_modules: [encoder, decoder]
task:
  frozen: [encoder, decoder]
data: {batch_size: 4, crop: 96, val_pairs: 2}
loss:
  weights: {edges: 1, own_detail: 0.2, correlation: 0.25, fidelity: 0.25, exactness: 0.07, warmth: 0.06, invention: 0.3, intensity: 0.2, overflow: 3}
optimizer: {lr: 1.0e-3}
trainer: {max_steps: 1000, gradient_clip_val: 1}
