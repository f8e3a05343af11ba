"""The base of every DataModule: a run is one long pass over numbered batches.

Sample n of a run depends on the seed and on n alone. So a resumed run, a run with loader processes and a run on
several devices all see the same batches as a plain one.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import lightning
import numpy as np
import torch
from numpy.typing import NDArray
from torch.utils.data import DataLoader, Dataset, Sampler

from emberfuse.errors import UsageError

Sample = dict[str, NDArray[np.float32]]
"""The named arrays of one example. H×W planes reach the task as (B, 1, H, W); others just gain the batch axis."""

GPU_WORKERS = 4


class SampleModule(lightning.LightningDataModule):
    """Subclasses say what the samples are; this class batches them.

    `batch_size` counts the samples of a step over all devices. `workers=None` loads in the training process on a
    CPU, where there is no idle core to use, and in a few processes beside a GPU.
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

    def train_dataloader(self) -> DataLoader[Any]:
        trainer = self.trainer
        assert trainer is not None
        if self.batch_size % trainer.world_size:
            raise UsageError(
                f"data.batch_size is the total over all devices, and {self.batch_size} cannot be shared between "
                f"{trainer.world_size}. Give a multiple of {trainer.world_size}"
            )
        per_step = trainer.accumulate_grad_batches
        batches = range(self.first_step * per_step, trainer.max_steps * per_step)
        numbers = _BatchNumbers(batches, self.batch_size, trainer.global_rank, trainer.world_size)
        on_cpu = trainer.strategy.root_device.type == "cpu"
        workers = self.workers if self.workers is not None else 0 if on_cpu else GPU_WORKERS
        return DataLoader(
            _RunSamples(self), batch_sampler=numbers, collate_fn=_collate, num_workers=workers, pin_memory=not on_cpu
        )

    def val_dataloader(self) -> DataLoader[Any]:
        # Every device sees every picture: sharing them out would pad the shares with repeats, and shift the means.
        return DataLoader(self.validation_samples(), collate_fn=_collate)  # type: ignore[arg-type]


class _RunSamples(Dataset[Sample]):
    def __init__(self, module: SampleModule) -> None:
        self.module = module

    def __getitem__(self, index: int) -> Sample:
        return self.module.sample(index)


class _BatchNumbers(Sampler[range]):
    """One device's sample numbers, for each batch that is left."""

    def __init__(self, batches: range, batch_size: int, rank: int, devices: int) -> None:
        self.batches = batches
        self.batch_size = batch_size
        self.rank = rank
        self.devices = devices

    def __iter__(self) -> Iterator[range]:
        for batch in self.batches:
            yield range(batch * self.batch_size + self.rank, (batch + 1) * self.batch_size, self.devices)

    def __len__(self) -> int:
        return len(self.batches)


@lru_cache(maxsize=2)
def _shuffled(count: int, seed: int, epoch: int) -> NDArray[np.int64]:
    return np.random.default_rng([seed, epoch]).permutation(count)


def _collate(samples: list[Sample]) -> dict[str, torch.Tensor]:
    batch = {}
    for name in samples[0]:
        shapes = sorted({sample[name].shape for sample in samples})
        if len(shapes) > 1:
            raise UsageError(f"Pictures of {shapes[0]} and {shapes[1]} cannot share a batch. Set data.crop, say to 128")
        stacked = torch.from_numpy(np.stack([sample[name] for sample in samples], dtype=np.float32))
        batch[name] = stacked[:, None] if stacked.ndim == 3 else stacked
    return batch
