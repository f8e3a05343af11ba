"""Faults that the scores do not see, on scenes so plain that nothing hides them. Values are grey levels."""

from functools import cache

import numpy as np
import pytest

import emberfuse

SIDE = 160
GROUNDS = [(20, 120), (120, 20), (100, 110), (8, 17)]

pytestmark = pytest.mark.parametrize("method", ["lite", "mamba"])


@cache
def fuser(method):
    return emberfuse.load(method, threads=1)


def ramps(ir_level, vis_level):
    """Not quite even, since an even source counts as a capped lens and never reaches the network."""
    down, across = np.mgrid[:SIDE, :SIDE] * 8 / SIDE
    return np.rint(ir_level + across).astype(np.uint8), np.rint(vis_level + down).astype(np.uint8)


def beyond_maximum(method, ir, vis):
    return fuser(method)(ir=ir, vis=vis).astype(float) - np.maximum(ir, vis)


@pytest.mark.parametrize("ground", GROUNDS)
def test_fog_gets_no_border_band_and_no_grid(method, ground):
    change = beyond_maximum(method, *ramps(*ground))
    for from_edge in (change, change[::-1], change.T, change.T[::-1]):
        assert np.abs(from_edge[0] - from_edge[12]).mean() < 4
    by_place_in_patch = change[16:-16, 16:-16].reshape(8, 16, 8, 16).mean((0, 2))
    assert by_place_in_patch.std() < 1


@pytest.mark.parametrize("ground", GROUNDS)
def test_a_warm_person_has_no_halo(method, ground):
    ir, vis = ramps(*ground)
    ir[60:100, 72:88] = ground[0] + 100
    change = beyond_maximum(method, ir, vis)
    assert abs(change[65:95, 91:97].mean() - change[65:95, 120:130].mean()) < 7


def test_a_person_stays_visible_before_a_brighter_wall(method):
    ir, wall = ramps(20, 150)
    ir[60:100, 72:88] = 100
    fused = fuser(method)(ir=ir, vis=wall).astype(float)
    assert fused[62:98, 74:86].mean() - fused[62:98, 92:100].mean() > 0.65 * 76


def test_a_dark_sky_keeps_its_level_and_its_noise(method):
    rng = np.random.default_rng(0)
    ir, vis = (np.rint(rng.normal(level, 1.5, (SIDE, SIDE))).astype(np.uint8) for level in (8, 18))
    ir[100:], vis[100:] = ir[100:] + 70, vis[100:] + 20
    sky = fuser(method)(ir=ir, vis=vis)[:80]
    assert sky.mean() == pytest.approx(18, abs=4)
    assert sky.std() < 1.5 * np.sqrt(2)
