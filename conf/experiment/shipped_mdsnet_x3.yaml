# @package _global_
# The shipped mdsnet_x3: all but its last layer start from the shipped mdsnet_x2.
defaults: [shipped_mdsnet_x2, _self_]

scale: 3
seed: 3
init_weights: mdsnet_x2
init_modules: [gains, head, body]

trainer:
  max_steps: 6000
