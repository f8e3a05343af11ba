# @package _global_
# The shipped mdsnet_x4: all but its last layer start from the shipped mdsnet_x3.
defaults: [shipped_mdsnet_x2, _self_]

scale: 4
seed: 4
init_weights: mdsnet_x3
init_modules: [gains, head, body]

trainer:
  max_steps: 19000
