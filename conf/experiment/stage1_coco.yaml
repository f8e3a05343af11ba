# @package _global_
# Stage 1 of the Mamba paper (Table 6): the encoder and the decoder learn to reconstruct photographs.
defaults:
  - override /task: reconstruction
  - override /loss: reconstruction
  - override /data: coco

trainer:
  max_epochs: 10
