_target_: torch.optim.Adam
_partial_: true
lr: 1.0e-3
betas: [0.9, 0.999]
