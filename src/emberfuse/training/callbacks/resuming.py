"""Carry on counting where a checkpoint stopped."""

from typing import Any

import lightning


class StartAtStep(lightning.Callback):
    """Sets Lightning's counters to `step`, before a fresh pass over the batches that are left.

    Lightning can restore its own loops, but then repeats or skips a count, depending on the hook that saved them.
    """

    def __init__(self, step: int) -> None:
        self.step = step

    def on_fit_start(self, trainer: lightning.Trainer, task: Any) -> None:
        loop = trainer.fit_loop.epoch_loop
        loop.automatic_optimization.optim_progress.optimizer.step.total.completed = self.step
        loop.manual_optimization.optim_step_progress.total.completed = self.step
        loop.batch_progress.total.ready = self.step * trainer.accumulate_grad_batches
        loop._batches_that_stepped = self.step
