"""The small filters that losses share, written as slices and matrix products.

On one-channel pictures these run several times faster than `conv2d`, which is tuned for many channels.
"""

import torch
from torch import Tensor
from torch.nn import functional


def sobel(image: Tensor) -> tuple[Tensor, Tensor]:
    """The horizontal and vertical Sobel responses, not normalised, with the border repeated."""
    padded = functional.pad(image, (1, 1, 1, 1), mode="replicate")
    across = padded[..., 2:] - padded[..., :-2]
    down = padded[..., 2:, :] - padded[..., :-2, :]
    return (
        across[..., :-2, :] + 2 * across[..., 1:-1, :] + across[..., 2:, :],
        down[..., :-2] + 2 * down[..., 1:-1] + down[..., 2:],
    )


def gaussian_blur(image: Tensor, sigma: float, radius: int, valid: bool = False) -> Tensor:
    """Blur the last two axes. Windows that cross the border are renormalised or, if `valid`, left out."""

    def windows(length: int) -> Tensor:
        positions = torch.arange(length, device=image.device, dtype=image.dtype)
        offsets = (positions[radius : length - radius] if valid else positions)[:, None] - positions
        weights = torch.exp(-0.5 * (offsets / sigma) ** 2) * (offsets.abs() <= radius)
        return weights / weights.sum(1, keepdim=True)

    return windows(image.shape[-2]) @ image @ windows(image.shape[-1]).T


def local_moments(
    first: Tensor, second: Tensor, sigma: float, radius: int
) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor]:
    """Both means, both variances and the covariance, in every whole Gaussian window."""
    products = torch.stack((first, second, first * first, second * second, first * second))
    mean_1, mean_2, square_1, square_2, product = gaussian_blur(products, sigma, radius, valid=True)
    return mean_1, mean_2, square_1 - mean_1**2, square_2 - mean_2**2, product - mean_1 * mean_2
