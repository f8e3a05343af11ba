_target_: emberfuse.training.tasks.fusion.FusionTask
frozen: []
