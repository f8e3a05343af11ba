"""The selective scan in plain tensor operations: any device, with gradients, in log(length) rounds."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional


def solve_in_pairs(decay: Tensor, drive: Tensor) -> Tensor:
    """Solve h[t] = decay[t] h[t-1] + drive[t] along the first axis, by joining steps in pairs.

    Only products of decays appear, never quotients, so nothing overflows at any length.
    """
    length = int(drive.shape[0])
    if length == 1:
        return drive + 0 * decay  # The decay acts on an empty state, but must still get a gradient.
    if length % 2:
        decay, drive = torch.cat((decay, decay[:1])), torch.cat((drive, drive[:1]))
    first_decay, second_decay = decay.reshape(-1, 2, *decay.shape[1:]).unbind(1)
    first_drive, second_drive = drive.reshape(-1, 2, *drive.shape[1:]).unbind(1)
    second = solve_in_pairs(first_decay * second_decay, second_decay * first_drive + second_drive)
    first = first_decay * torch.cat((torch.zeros_like(second[:1]), second[:-1])) + first_drive
    return torch.stack((first, second), dim=1).flatten(0, 1)[:length]


def scan(
    u: Tensor,
    delta: Tensor,
    A: Tensor,
    B: Tensor,
    C: Tensor,
    D: Tensor,
    solve: Callable[[Tensor, Tensor], Tensor] = solve_in_pairs,
) -> Tensor:
    """See `emberfuse.scan.selective_scan`. The states are laid out as (length, batch, group, state, channel)."""
    batch, groups, state_size = (int(size) for size in B.shape[:3])
    width = int(A.shape[0]) // groups

    def by_step(x: Tensor) -> Tensor:
        return x.permute(2, 0, 1).contiguous().view(-1, batch, groups, 1, width)

    rates = A.reshape(groups, width, state_size).transpose(1, 2).contiguous()
    writes, reads = (matrix.permute(3, 0, 1, 2).contiguous() for matrix in (B, C))
    states = solve(torch.exp(by_step(delta) * rates), by_step(delta * u) * writes.unsqueeze(4))
    outputs = (reads.unsqueeze(3) @ states).view(-1, batch, groups * width)
    return outputs.permute(1, 2, 0) + D[:, None] * u


def causal_conv(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """See `emberfuse.scan.causal_conv`."""
    channels, width = (int(size) for size in weight.shape)
    past = torch.cat((x.new_zeros(x.shape[0], channels, width - 1), x), dim=2)
    return functional.silu(functional.conv1d(past, weight[:, None], bias, groups=channels))
