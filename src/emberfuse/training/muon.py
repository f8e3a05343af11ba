"""Muon (Jordan et al. 2024): momentum, with each layer's update made orthogonal."""

from collections.abc import Iterable

from pytorch_optimizer import Muon
from torch import Tensor


def muon(parameters: Iterable[Tensor], lr: float, momentum: float, weight_decay: float) -> Muon:
    """Muon for the matrices and convolutions, and Adam for the rest. `lr` means about what it does in Adam."""
    weights = list(parameters)
    groups = [
        {"params": [weight for weight in weights if weight.ndim > 1], "use_muon": True},
        {"params": [weight for weight in weights if weight.ndim <= 1], "use_muon": False},
    ]
    return Muon(groups, lr=lr, momentum=momentum, weight_decay=weight_decay, use_adjusted_lr=True, adamw_lr=lr)
