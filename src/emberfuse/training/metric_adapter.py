"""The fusion metrics as one `torchmetrics` Metric."""

from collections.abc import Iterable

import torch
from torch import Tensor
from torchmetrics import Metric

from emberfuse.metrics import check_keys, score_planes


class FusionScores(Metric):
    """The mean of each metric over all pairs seen, on all processes. `keys` defaults to every metric.

    A pair that leaves a metric undefined is left out of that mean; with no defined value the mean is NaN.
    """

    is_differentiable = False
    full_state_update = False
    totals: Tensor
    counts: Tensor

    def __init__(self, keys: Iterable[str] | None = None) -> None:
        super().__init__()
        self.names = check_keys(keys)
        self.add_state("totals", torch.zeros(len(self.names)), dist_reduce_fx="sum")
        self.add_state("counts", torch.zeros(len(self.names)), dist_reduce_fx="sum")

    def update(self, ir: Tensor, vis: Tensor, fused: Tensor) -> None:
        """Score three (B, 1, H, W) batches in [0, 1], rounded to 8 bits as a saved picture is."""
        batches = [(batch.float().clamp(0, 1) * 255).round().byte().cpu() for batch in (ir, vis, fused)]
        for ir_plane, vis_plane, fused_plane in zip(*(batch.squeeze(1).numpy() for batch in batches), strict=True):
            scores = score_planes(ir_plane, vis_plane, fused_plane, self.names)
            self.totals += self.totals.new_tensor([scores[key] or 0.0 for key in self.names])
            self.counts += self.counts.new_tensor([scores[key] is not None for key in self.names])

    def compute(self) -> dict[str, Tensor]:
        return dict(zip(self.names, self.totals / self.counts, strict=True))
