import numpy as np
import pytest
import torch
import torch.nn.functional as F

from emberfuse.networks.blur_kernels import gaussian_kernel, kernel_basis, random_anisotropic_kernel
from emberfuse.networks.mdsnet import MDSNet

SMALL = {"width": 8, "depth": 3, "batch_norm": False}


def inputs(blur=1.0, noise=0.02):
    picture = torch.rand(1, 1, 9, 11, generator=torch.Generator().manual_seed(0))
    return picture, torch.tensor(gaussian_kernel(blur)).view(1, -1), torch.full((1, 1), noise)


def scrambled(network):
    torch.manual_seed(0)
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.2)
    return network.requires_grad_(False)


def test_the_papers_form_has_the_published_size():
    assert sum(parameter.numel() for parameter in MDSNet(4).parameters()) == 1_516_816


@pytest.mark.parametrize("scale", [2, 3, 4])
@pytest.mark.parametrize("relative", [False, True])
def test_the_residual_forms_start_as_bicubic(scale, relative):
    picture, *told = inputs()
    upscaled = MDSNet(scale, **SMALL, residual=True, relative=relative)(picture, *told)
    torch.testing.assert_close(upscaled, F.interpolate(picture, scale_factor=scale, mode="bicubic"))


@pytest.mark.parametrize("relative", [False, True])
def test_blur_and_noise_both_reach_the_result(relative):
    network = scrambled(MDSNet(2, **SMALL, residual=relative, relative=relative))
    for other in (inputs(blur=2.0), inputs(noise=0.2)):
        assert (network(*inputs()) - network(*other)).abs().max() > 1e-3


def test_the_relative_form_treats_every_brightness_and_contrast_alike():
    network = scrambled(MDSNet(3, **SMALL, residual=True, relative=True))
    picture, kernel, noise = inputs()
    faint = network(0.01 * picture + 0.6, kernel, 0.01 * noise)
    torch.testing.assert_close(faint, 0.01 * network(picture, kernel, noise) + 0.6)


def test_a_kernel_has_the_variances_and_the_angle_that_it_was_given():
    kernel = gaussian_kernel(2, 1, np.pi / 4)
    covariance = np.cov(np.indices(kernel.shape).reshape(2, -1), aweights=kernel.ravel(), bias=True)
    np.testing.assert_allclose(covariance, [[2.5, 1.5], [1.5, 2.5]], atol=0.01)


def test_fifteen_numbers_describe_a_kernel_that_the_basis_has_not_seen():
    basis, rng = kernel_basis(), np.random.default_rng(1)
    kernels = np.array([random_anisotropic_kernel(rng).ravel() for _ in range(200)])
    np.testing.assert_allclose(basis.T @ basis, np.eye(15), atol=1e-5)
    assert np.square(kernels @ basis).sum() > 0.995 * np.square(kernels).sum()
