import pytest
import torch


@pytest.fixture(scope="session")
def scan_inputs():
    def make(length, batch=2, groups=2, width=3, state=4, seed=0):
        generator = torch.Generator().manual_seed(seed)
        channels = groups * width

        def normal(*shape):
            return torch.randn(shape, generator=generator)

        u, delta = normal(batch, channels, length), (2 * normal(batch, channels, length) - 3).exp()
        B, C = normal(2, batch, groups, state, length)
        return u, delta, -normal(channels, state).exp(), B, C, normal(channels)

    return make
