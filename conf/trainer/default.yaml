# Keywords of Lightning's Trainer. Add any other with +trainer.NAME=VALUE.
max_epochs: 50
max_steps: null # when given, it replaces max_epochs
accelerator: auto
devices: 1 # more than one trains with DDP
num_nodes: 1
precision: 32-true # or bf16-mixed, 16-mixed
gradient_clip_val: null
accumulate_grad_batches: 1
val_check_interval: 500 # batches; the last step is always validated
log_every_n_steps: 10
num_sanity_val_steps: 0
enable_model_summary: false
