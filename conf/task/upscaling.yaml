_target_: emberfuse.training.tasks.upscaling.UpscalingTask
