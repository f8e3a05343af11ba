"""A small network, and losses that misbehave on cue, for configs to name."""

import itertools
import os
import signal

import torch
from torch import nn


class Tiny(nn.Module):
    def __init__(self, dropout=0.0):
        super().__init__()
        self.encoder = nn.Sequential(nn.Conv2d(2, 4, 3, padding=1), nn.Tanh(), nn.Dropout(dropout))
        self.decoder = nn.Conv2d(4, 1, 1)
        self.unused = nn.Linear(1, 1)

    def forward(self, ir, vis):
        return self.decoder(self.encoder(torch.cat((ir, vis), 1))) / 4 + 0.5


class Cued:
    """A plain loss, until the training step that `PROBE_EVENT` names, as in `nan 5` or `SIGTERM 3`."""

    def __init__(self):
        self.steps = itertools.count(1)

    def __call__(self, fused, ir, vis):
        loss = (fused - torch.maximum(ir, vis)).square().mean()
        event, step = os.environ.get("PROBE_EVENT", "none 0").split()
        if fused.requires_grad and next(self.steps) == int(step):
            if event == "nan":
                return {"loss": loss * torch.nan}
            signal.raise_signal(getattr(signal, event))
        return {"loss": loss}
