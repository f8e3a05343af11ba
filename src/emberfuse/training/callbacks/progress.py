"""The progress bar."""

import sys
from typing import Any

import lightning
from lightning.pytorch.callbacks import TQDMProgressBar
from lightning.pytorch.callbacks.progress.tqdm_progress import Tqdm

LOG_FILE_SECONDS = 30


class ProgressBar(TQDMProgressBar):
    """One bar for the whole run, on standard error. In a log file it is drawn twice a minute."""

    def init_train_tqdm(self) -> Tqdm:
        return Tqdm(
            desc="Training",
            unit="batch",
            disable=self.is_disabled,
            dynamic_ncols=True,
            file=sys.stderr,
            mininterval=0.1 if sys.stderr.isatty() else LOG_FILE_SECONDS,
        )

    def init_validation_tqdm(self) -> Tqdm:
        return Tqdm(desc="Validating", disable=self.is_disabled or not sys.stderr.isatty(), leave=False)

    def on_train_epoch_start(self, trainer: lightning.Trainer, *_: Any) -> None:
        bar = self.train_progress_bar
        bar.total = trainer.max_steps * trainer.accumulate_grad_batches
        bar.initial = bar.n = bar.last_print_n = trainer.global_step * trainer.accumulate_grad_batches

    def on_train_batch_end(self, trainer: lightning.Trainer, task: Any, outputs: Any, batch: Any, index: int) -> None:
        self.train_progress_bar.set_postfix(self.get_metrics(trainer, task), refresh=False)
        self.train_progress_bar.update()

    def on_exception(self, *_: Any, **__: Any) -> None:
        if self._train_progress_bar is not None:
            self._train_progress_bar.close()

    def get_metrics(self, trainer: lightning.Trainer, task: Any) -> dict[str, Any]:
        return dict(trainer.progress_bar_metrics)
