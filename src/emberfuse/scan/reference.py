"""The selective scan as the loop that defines it. Slow; the other back ends are tested against it."""

import torch
from torch import Tensor


def scan(u: Tensor, delta: Tensor, A: Tensor, B: Tensor, C: Tensor, D: Tensor) -> Tensor:
    """See `emberfuse.scan.selective_scan`."""
    batch, channels, _ = u.shape
    B, C = (matrix.repeat_interleave(channels // matrix.shape[1], dim=1) for matrix in (B, C))
    state = u.new_zeros(batch, channels, A.shape[1])
    outputs = []
    for u_t, delta_t, B_t, C_t in zip(u.unbind(-1), delta.unbind(-1), B.unbind(-1), C.unbind(-1), strict=True):
        state = torch.exp(delta_t[..., None] * A) * state + (delta_t * u_t)[..., None] * B_t
        outputs.append((state * C_t).sum(-1) + D * u_t)
    return torch.stack(outputs, dim=-1)
