"""Without a GPU, hold our calls to the checks in the sources of mamba-ssm 2.3 and causal-conv1d 1.7."""

import sys

import pytest
import torch

from emberfuse.networks import vim
from emberfuse.scan import cuda, portable, reference

SEQUENCE_DTYPES = (torch.float32, torch.float16, torch.bfloat16)


def checked_scan(u, delta, A, B, C, D=None, z=None, delta_bias=None, delta_softplus=False):
    batch, channels, length = u.shape
    assert u.dtype in SEQUENCE_DTYPES
    assert delta.dtype == B.dtype == C.dtype == u.dtype
    assert A.dtype == D.dtype == torch.float32
    assert (delta.shape, A.shape[0], D.shape) == (u.shape, channels, (channels,))
    assert A.shape[1] <= 256
    assert B.shape == C.shape == (batch, B.shape[1], A.shape[1], length)
    assert channels % B.shape[1] == 0
    assert all(tensor.stride(-1) == 1 or tensor.size(-1) == 1 for tensor in (u, delta, B, C, D))
    assert (z, delta_bias, delta_softplus) == (None, None, False)
    return reference.scan(u.float(), delta.float(), A, B.float(), C.float(), D).to(u.dtype)


def checked_conv(x, weight, bias=None, *, activation=None):
    assert x.dtype in SEQUENCE_DTYPES
    assert bias.dtype == weight.dtype in SEQUENCE_DTYPES
    assert weight.shape[0] == bias.shape[0] == x.shape[1]
    assert 2 <= weight.shape[1] <= 4
    assert x.stride(2) == bias.stride(0) == 1
    assert activation == "silu"
    return portable.causal_conv(x, weight, bias)


@pytest.mark.parametrize(("mixed", "tolerance"), [(False, 1e-5), (True, 5e-2)])
@pytest.mark.parametrize("length", [1, 37])
def test_a_block_calls_the_kernels_as_they_require(monkeypatch, length, mixed, tolerance):
    torch.manual_seed(0)
    block, tokens = vim.BidirectionalMamba(64), torch.randn(2, length, 64)
    expected = block(tokens)
    monkeypatch.setattr(cuda, "load_kernels", lambda: cuda.Kernels(checked_scan, checked_conv))
    monkeypatch.setattr(vim, "selective_scan", cuda.scan)
    monkeypatch.setattr(vim, "causal_conv", cuda.causal_conv)
    with torch.autocast("cpu", torch.bfloat16, enabled=mixed):
        torch.testing.assert_close(block(tokens).float(), expected, rtol=0, atol=tolerance)


@pytest.fixture
def install(tmp_path, monkeypatch):
    def write(modules):
        for name, source in modules.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(source)
        monkeypatch.syspath_prepend(tmp_path)

    def forget():
        cuda.load_kernels.cache_clear()
        for name in [name for name in sys.modules if name.startswith(("mamba_ssm", "causal_conv1d", "selective_scan"))]:
            del sys.modules[name]

    forget()
    yield write
    forget()


def test_kernels_that_load_are_chosen(install):
    install(
        {
            "mamba_ssm/__init__.py": "",
            "mamba_ssm/ops/selective_scan_interface.py": "selective_scan_fn = 'scan'",
            "causal_conv1d.py": "causal_conv1d_fn = 'conv'",
            "selective_scan_cuda.py": "",
            "causal_conv1d_cuda.py": "",
        }
    )
    assert cuda.load_kernels() == ("scan", "conv")


def test_kernels_built_for_another_torch_are_reported_once(install, caplog):
    install({"mamba_ssm/__init__.py": "", "selective_scan_cuda.py": "raise ImportError('undefined symbol: _ZN3c10')"})
    assert cuda.load_kernels() is None
    assert cuda.load_kernels() is None
    (message,) = caplog.messages
    assert "undefined symbol" in message
    assert "portable scan" in message
