_target_: emberfuse.training.muon.muon
_partial_: true
lr: 1.0e-3
momentum: 0.93
weight_decay: 0.05
