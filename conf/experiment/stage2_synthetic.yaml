# @package _global_
# A short stage 2 on drawn scenes. It needs no download.
defaults:
  - stage2_msrs
  - override /data: synthetic
  - _self_

trainer:
  max_epochs: 2

evaluate:
  datasets: []
