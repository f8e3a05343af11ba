# @package _global_
# The shipped mdsnet_x2. On a processor without bfloat16, add trainer.precision=32-true.
defaults: [mdsnet, _self_]

scale: 2

trainer:
  max_steps: 5000
  precision: bf16-mixed
