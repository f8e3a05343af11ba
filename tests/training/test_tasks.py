from functools import partial

import lightning
import torch
from torch import nn
from torch.utils.data import DataLoader

from emberfuse.training.losses import paper
from emberfuse.training.losses.weighted import WeightedLoss
from emberfuse.training.tasks.fusion import FusionTask


class Normalised(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = nn.Sequential(nn.Conv2d(2, 2, 1), nn.BatchNorm2d(2))
        self.fusion = nn.Conv2d(2, 1, 1)

    def forward(self, ir, vis):
        return self.fusion(self.encoder(torch.cat((ir, vis), 1)))


def test_frozen_means_unchanged_to_the_bit_statistics_included():
    network = Normalised()
    before = {name: tensor.clone() for name, tensor in network.state_dict().items()}
    task = FusionTask(
        network=network,
        loss=WeightedLoss({"intensity": paper.intensity}, {"intensity": 1}),
        optimizer=partial(torch.optim.AdamW, lr=0.1),
        scheduler=lambda optimizer, steps: torch.optim.lr_scheduler.ConstantLR(optimizer),
        frozen=["encoder"],
    )
    pairs = DataLoader([{"ir": torch.rand(1, 50, 50), "vis": torch.rand(1, 50, 50)}] * 2)
    trainer = lightning.Trainer(max_epochs=2, accelerator="cpu", barebones=True)
    trainer.fit(task.train(), pairs, pairs)
    changed = {name for name, tensor in network.state_dict().items() if not torch.equal(tensor, before[name])}
    assert changed == {"fusion.weight", "fusion.bias"}
