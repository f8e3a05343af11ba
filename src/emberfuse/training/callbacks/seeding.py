"""Make a network's own chance, such as dropout, repeat after a resume and differ between devices."""

from typing import Any

import lightning
import numpy as np
import torch


class SeedEachBatch(lightning.Callback):
    """Seeds PyTorch from the run's seed, the device and the number of the batch."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def on_train_batch_start(self, trainer: lightning.Trainer, task: Any, batch: Any, index: int) -> None:
        entropy = [self.seed, trainer.global_rank, trainer.global_step, index % trainer.accumulate_grad_batches]
        torch.manual_seed(int(np.random.SeedSequence(entropy).generate_state(1)[0]))
