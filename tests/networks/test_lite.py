import pytest
import torch
from torch.nn import functional

from emberfuse.networks.lite import LiteFusion


def trained_a_little(**settings):
    torch.manual_seed(0)
    network = LiteFusion(**settings)
    network.head.weight.data.normal_(std=0.1)
    return network


def test_untrained_it_is_the_pixel_maximum():
    ir, vis = torch.rand(2, 2, 1, 32, 48)
    torch.testing.assert_close(LiteFusion()(ir, vis), torch.maximum(ir, vis))


def test_working_in_cells_equals_enlarging_the_blends_bilinearly():
    network, (ir, vis) = trained_a_little(), torch.rand(2, 2, 1, 32, 48)
    maps = functional.interpolate(network.blends(ir, vis), scale_factor=4, mode="bilinear")
    heat_gain, ir_gain, vis_gain, heat_offset, scene_offset = maps.split(1, 1)
    expected = torch.maximum(heat_gain * ir + heat_offset, ir_gain * ir + vis_gain * vis + scene_offset)
    torch.testing.assert_close(network(ir, vis), expected)


@pytest.mark.parametrize("context", ["scan", "mean"])
def test_context_reaches_across_the_picture(context):
    ir, vis = torch.rand(2, 1, 1, 16, 1024)
    trained_a_little(context=context)(ir.requires_grad_(), vis)[..., :4].sum().backward()
    assert ir.grad[..., -4:].abs().sum() > 0
