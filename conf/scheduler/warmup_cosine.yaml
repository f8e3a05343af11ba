_target_: emberfuse.training.schedules.warmup_cosine
_partial_: true
warmup: 0.02 # the share of the run
floor: 0.01 # the last rate, as a share of the peak
