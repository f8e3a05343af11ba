import pytest
import torch
from torch import nn
from torch.nn import functional

from emberfuse.networks.dmaf import DMAF
from emberfuse.networks.mamba import MambaFusion
from emberfuse.networks.mpmamba import MPMamba
from emberfuse.networks.vim import BidirectionalMamba, VimBlock

SIZES = ["compact", "paper"]


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def shaken(module):
    """Layers that start at zero would hide mistakes."""
    for parameter in module.parameters():
        parameter.data += 0.05 * torch.randn_like(parameter)
    return module.double()


@pytest.mark.parametrize(("size", "millions"), [("compact", 0.1261), ("paper", 6.58)])
def test_the_parameter_count_is_the_papers(size, millions):
    count = sum(parameter.numel() for parameter in MambaFusion(size).parameters())
    assert count / 1e6 == pytest.approx(millions, rel=0.05)


def test_the_block_is_algorithm_1():
    block, tokens = shaken(BidirectionalMamba(8, inner=3, state=2, rank=1)).float(), torch.randn(6, 8)
    x, z = block.project_in(block.norm(tokens)).split(3, dim=1)
    y = torch.zeros(6, 3)
    for direction, order in enumerate((range(6), range(5, -1, -1))):
        own = slice(3 * direction, 3 * direction + 3)
        state, recent = torch.zeros(3, 2), [torch.zeros(3)] * 3
        for i in order:
            recent.append(x[i])
            u = functional.silu((torch.stack(recent[-4:], 1) * block.conv_weight[own]).sum(1) + block.conv_bias[own])
            step, B, C = (block.select_weight[direction] @ u).split([1, 2, 2])
            delta = functional.softplus(block.step_weight[direction] @ step + block.step_bias[direction, :, 0])
            state = (-delta[:, None] * block.log_rates[own].exp()).exp() * state + (delta * u)[:, None] * B
            y[i] += state @ C + block.skip[own] * u
    torch.testing.assert_close(block(tokens[None])[0], tokens + block.project_out(y * functional.silu(z)))


@pytest.mark.parametrize("size", SIZES)
def test_a_vim_block_starts_as_the_identity_then_carries_context_both_ways(size):
    block, features = VimBlock(4, size), torch.randn(1, 4, 16, 160)
    assert torch.equal(block(features), features)
    features = features.double().requires_grad_()
    output = shaken(block)(features)
    for here, there in ((0, -1), (-1, 0)):
        (reach,) = torch.autograd.grad(output[..., here].sum(), features, retain_graph=True)
        assert reach[..., there].abs().sum() > 0


@pytest.mark.parametrize("size", SIZES)
def test_the_folded_mpmamba_is_figure_3(size):
    module, features = shaken(MPMamba(8, size)), torch.randn(2, 8, 32, 48).double()
    local = features + module.local_out(module.local(features))
    paths = [vim(scale(features)) for scale, vim in zip(module.scales, module.vims, strict=True)]
    torch.testing.assert_close(module(features), functional.hardswish(module.merge(torch.cat([local, *paths], 1))))


@pytest.mark.parametrize("size", SIZES)
def test_the_folded_dmaf_is_figure_4_and_table_4(size):
    module, (ir, vis) = shaken(DMAF(16, size)), torch.randn(2, 2, 16, 32, 48).double()
    both = torch.cat((module.common((vis + ir) / 2), module.differential((vis - ir) / 2)), 1)
    channel, spatial = module.attention.channel, module.attention.spatial
    both = both * (channel(nn.AdaptiveMaxPool2d(1)(both)) + channel(nn.AdaptiveAvgPool2d(1)(both))).sigmoid()
    both = both * spatial(torch.stack((both.amax(1), both.mean(1)), 1)).sigmoid()
    torch.testing.assert_close(module(ir, vis), functional.leaky_relu(module.merge(both), 0.2))


@pytest.mark.parametrize("encoder", ["mpmamba", "vim"])
def test_a_transparent_start_copies_one_picture_and_takes_the_maximum_of_two(encoder):
    network, (ir, vis) = MambaFusion(encoder=encoder, start="transparent"), torch.rand(2, 1, 1, 32, 32)
    assert (network.reconstruct(ir) - ir).abs().mean() < 0.03
    assert (network(ir, vis) - torch.maximum(ir, vis)).abs().mean() < 0.03


@pytest.mark.parametrize(("rule", "expected"), [("add", [2, 3]), ("max", [3, 4])])
def test_the_ablation_rules(rule, expected):
    assert MambaFusion(rule=rule).fusion(torch.tensor([1, 4]), torch.tensor([3, 2])).tolist() == expected


def test_every_parameter_takes_part():
    network = shaken(MambaFusion())
    network(*torch.rand(2, 2, 1, 32, 32).double()).square().sum().backward()
    assert [name for name, parameter in network.named_parameters() if not parameter.grad.any()] == []


@pytest.mark.parametrize("setting", ["size", "encoder", "rule", "start"])
def test_an_unknown_setting_is_refused_by_name(setting):
    with pytest.raises(ValueError, match=f"{setting} is 'huge'"):
        MambaFusion(**{setting: "huge"})
