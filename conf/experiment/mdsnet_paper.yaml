# @package _global_
# MDSNet as published (section 4.1 of the MRSVD paper). It needs DIV2K and BSDS500, and is meant for a GPU.
defaults:
  - override /model: mdsnet_paper
  - override /task: upscaling
  - override /loss: l2
  - override /data: div2k_bsds
  - override /scheduler: on_plateau

scale: 4
checkpoint_every: 1000

trainer:
  max_steps: 500000 # the paper gives no length
  val_check_interval: 5000
  log_every_n_steps: 100
