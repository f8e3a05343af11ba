# SOAP (Vyas et al. 2024): Adam in each layer's own eigenbasis. On networks this small its steps cost little more.
_target_: pytorch_optimizer.SOAP
_partial_: true
lr: 1.0e-3
betas: [0.9, 0.99]
weight_decay: 0
precondition_frequency: 20
merge_dims: false
