"""The selective scan in plain tensor operations: any device, with gradients, in log(length) rounds."""

import torch
from torch import Tensor
from torch.nn import functional


def scan(u: Tensor, delta: Tensor, A: Tensor, B: Tensor, C: Tensor, D: Tensor) -> Tensor:
    """See `emberfuse.scan.selective_scan`."""
    batch, groups, state_size, length = B.shape

    # Everything broadcasts to (length, batch, groups, state, channels of a group).
    def per_channel(x: Tensor) -> Tensor:
        return x.permute(2, 0, 1).contiguous().view(length, batch, groups, 1, -1)

    def per_state(x: Tensor) -> Tensor:
        return x.permute(3, 0, 1, 2).contiguous()[..., None]

    rates = A.view(groups, -1, state_size).transpose(1, 2).contiguous()
    states = _recurrence(torch.exp(per_channel(delta) * rates), per_channel(delta * u) * per_state(B))
    return (states * per_state(C)).sum(3).flatten(2).permute(1, 2, 0) + D[:, None] * u


def _recurrence(decay: Tensor, drive: Tensor) -> Tensor:
    """Solve h[t] = decay[t] h[t-1] + drive[t] along the first axis, by joining steps in pairs.

    Only products of decays appear, never quotients, so nothing overflows at any length.
    """
    length = int(drive.shape[0])
    if length == 1:
        return drive
    if length % 2:
        decay, drive = torch.cat((decay, decay[:1])), torch.cat((drive, drive[:1]))
    first_decay, second_decay = decay.reshape(-1, 2, *decay.shape[1:]).unbind(1)
    first_drive, second_drive = drive.reshape(-1, 2, *drive.shape[1:]).unbind(1)
    second = _recurrence(first_decay * second_decay, second_decay * first_drive + second_drive)
    first = first_decay * torch.cat((torch.zeros_like(second[:1]), second[:-1])) + first_drive
    return torch.stack((first, second), dim=1).flatten(0, 1)[:length]


def causal_conv(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """See `emberfuse.scan.causal_conv`."""
    channels, width = (int(size) for size in weight.shape)
    return functional.silu(functional.conv1d(x, weight[:, None], bias, padding=width - 1, groups=channels))[
        ..., : 1 - width or None
    ]
