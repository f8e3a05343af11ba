import numpy as np
import pytest
from PIL import Image

import emberfuse


def test_balance_moves_towards_either_source(scene, fuse):
    for balance, source in ((0.5, scene.ir), (1, scene.ir), (-0.25, scene.grey), (-1, scene.grey)):
        expected = scene.brighter + abs(balance) * (source.astype(int) - scene.brighter)
        assert np.abs(fuse(balance=balance, grey=True) - expected).max() <= 0.51


@pytest.mark.parametrize("vis", ["vis.png", "grey.png"])
def test_the_thermal_style_tints_warm_parts_only(scene, fuse, vis):
    tinted, natural = fuse(vis=vis, style="thermal"), np.atleast_3d(fuse(vis=vis))
    red, _, blue = tinted[(scene.ir > 150) & (scene.ir < 215)].T
    assert (red - blue).mean() > 150
    assert (tinted == natural)[scene.ir < 60].all()


@pytest.mark.parametrize("zero", [0, 273.15])
def test_one_colour_means_one_temperature(zero):
    fuser = emberfuse.load("max", style="thermal", ir_range=(0, 50))
    colours = set()
    for background, brightness in ((5.5, 20), (21.5, 220)):
        ir = np.full((200, 300), background + zero)
        ir[80:120, 80:120] = 36.5 + zero
        picture = fuser(ir=ir, vis=np.full(ir.shape, brightness, np.uint8)).astype(int)
        colours.add(tuple(picture[100, 100]))
        on_the_bar = picture[40 + round(120 * (1 - 36.5 / 50)), 285]
        assert np.abs(on_the_bar - picture[100, 100]).max() <= 3
    assert len(colours) == 1


def test_only_temperatures_get_a_colour_bar(scene, fuse):
    Image.fromarray(7000 + scene.ir * np.uint16(4)).save("counts.png")
    np.save("counts.npy", 7000 + 4.0 * scene.ir)
    np.save("celsius.npy", scene.ir / 10)
    counts, floats, celsius = (fuse(name, style="thermal") for name in ("counts.png", "counts.npy", "celsius.npy"))
    assert np.array_equal(counts, floats)
    differs = np.abs(celsius - counts).max(axis=2) > 20
    assert differs[24:96, 145].mean() > 0.8
    assert not differs[:, :90].any()


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"balance": 2}, "--balance"),
        ({"balance": float("nan")}, "--balance"),
        ({"ir_range": (30, 10)}, "--ir-range"),
        ({"grey": True, "style": "thermal"}, "--grey"),
        ({"align": "off"}, "--align"),
        ({"threads": 0}, "--threads"),
        ({"method": "best"}, "max, mean"),
        ({"format": "jpg"}, "--format"),
    ],
)
def test_a_wrong_option_is_refused(scene, refusal, options, named):
    assert named in refusal(**options)
