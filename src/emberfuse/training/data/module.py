"""The base of every DataModule: a run is one long pass over numbered batches.

Sample n of a run depends on the seed and on n alone. So a resumed run, a run with more loader threads and a run on
several devices all see the same batches as a plain one.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import lightning
import numpy as np
import torch
from numpy.typing import NDArray
from torch.utils.data import DataLoader

from emberfuse.errors import UsageError
from emberfuse.pipeline.workers import map_in_threads
from emberfuse.training.tasks.base import Batch

Sample = dict[str, NDArray[np.float32]]
"""The named arrays of one example. H×W planes reach the task as (B, 1, H, W); others just gain the batch axis."""

GPU_WORKERS = 4


class SampleModule(lightning.LightningDataModule):
    """Subclasses say what the samples are; this class batches them.

    `batch_size` counts the samples of a step over all devices. `workers` threads load them: by default one beside a
    CPU, and four beside a GPU.
    """

    trained_on: tuple[str, ...] = ()
    """The names of the data sets, for the header of the weights."""

    def __init__(self, batch_size: int = 4, seed: int = 0, workers: int | None = None) -> None:
        super().__init__()
        self.batch_size = batch_size
        self.seed = seed
        self.workers = workers
        self.first_step = 0

    def load(self) -> None:
        """Find the files, or refuse. The runner calls this once, before the three members below."""

    @property
    def epoch_size(self) -> int:
        """How many samples make an epoch."""
        raise NotImplementedError

    def draw(self, index: int, rng: np.random.Generator) -> Sample:
        """The training sample for item `index`, below `epoch_size`, with `rng` as its only source of chance."""
        raise NotImplementedError

    def validation_samples(self) -> Sequence[Sample]:
        """Whole pictures that `draw` never shows. Their sizes may differ."""
        raise NotImplementedError

    def sample(self, number: int) -> Sample:
        """Sample `number` of the run, counted from 0."""
        epoch, place = divmod(number, self.epoch_size)
        index = int(_shuffled(self.epoch_size, self.seed, epoch)[place])
        return self.draw(index, np.random.default_rng([self.seed, epoch, place, 1]))

    def train_dataloader(self) -> "_Batches":
        trainer = self.trainer
        assert trainer is not None
        size, devices, rank = self.batch_size, trainer.world_size, trainer.global_rank
        if size % devices:
            raise UsageError(
                f"data.batch_size is the total over all devices, and {size} cannot be shared between {devices}. "
                f"Give a multiple of {devices}"
            )

        def make_share(batch: int) -> Batch:
            return _collate([self.sample(number) for number in range(batch * size + rank, (batch + 1) * size, devices)])

        per_step = trainer.accumulate_grad_batches
        usual_workers = 1 if trainer.strategy.root_device.type == "cpu" else GPU_WORKERS
        remaining = range(self.first_step * per_step, trainer.max_steps * per_step)
        return _Batches(make_share, remaining, self.workers or usual_workers)

    def val_dataloader(self) -> DataLoader[Any]:
        # Every device sees every picture: sharing them out would pad the shares with repeats, and shift the means.
        return DataLoader(self.validation_samples(), collate_fn=_collate)  # type: ignore[arg-type]


class _Batches:
    """Makes batches a few ahead, in threads.

    Decoding and resizing release the GIL. Unlike loader processes, threads share one cache, hand a refusal over as it
    is, and outlive a SIGTERM that a scheduler sends to the whole job.
    """

    def __init__(self, make: Callable[[int], Batch], numbers: range, workers: int) -> None:
        self.make = make
        self.numbers = numbers
        self.workers = workers

    def __iter__(self) -> Iterator[Batch]:
        return map_in_threads(self.make, self.numbers, self.workers)

    def __len__(self) -> int:
        return len(self.numbers)


@lru_cache(maxsize=2)
def _shuffled(count: int, seed: int, epoch: int) -> NDArray[np.int64]:
    return np.random.default_rng([seed, epoch]).permutation(count)


def _collate(samples: list[Sample]) -> Batch:
    batch = {}
    for name in samples[0]:
        shapes = sorted({sample[name].shape for sample in samples})
        if len(shapes) > 1:
            raise UsageError(f"Pictures of {shapes[0]} and {shapes[1]} cannot share a batch. Set data.crop, say to 128")
        stacked = torch.from_numpy(np.stack([sample[name] for sample in samples], dtype=np.float32))
        batch[name] = stacked[:, None] if stacked.ndim == 3 else stacked
    return batch
