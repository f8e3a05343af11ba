# @package _global_
# Stage 2 of the Mamba paper (Table 6): the fusion module learns between a frozen encoder and decoder.
init_weights: mamba_stage1
init_modules: [encoder, decoder]

task:
  frozen: [encoder, decoder]

trainer:
  max_epochs: 50

evaluate:
  datasets: ["${data.name}"]
