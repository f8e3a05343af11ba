"""Pairs whose two cameras differ in resolution or in what they see."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

import emberfuse
from emberfuse.pipeline import rigs
from emberfuse.prepare.alignment import Alignment

WINDOW = np.s_[90:450, 140:620]


@pytest.fixture
def narrow(street):
    """Saves an infrared picture that sees `WINDOW` at half the resolution, and returns the whole one."""
    ir, vis = street
    Image.fromarray(ir[WINDOW]).reduce(2).save("ir.png")
    Image.fromarray(vis).save("vis.png", compress_level=1)
    Path("rig.json").write_text(Alignment([[2, 0, 140.5], [0, 2, 90.5], [0, 0, 1]], (180, 240), (480, 640)).to_json())
    return ir


def test_equal_sizes_are_moved_only_on_request(narrow, fuse):
    shifted = np.roll(narrow, (9, -14), axis=(0, 1))
    Image.fromarray(shifted).save("ir.png")
    assert np.array_equal(fuse(grey=True, balance=1), shifted)
    assert np.abs(fuse(grey=True, balance=1, align="on", upscaler="bicubic") - narrow)[WINDOW][:-20].mean() < 2.5


@pytest.mark.parametrize("size", [(128, 96), (64, 48), (20, 15), (80, 100), (320, 240)])
def test_the_output_has_the_visible_size(scene, fuse, size):
    ramp = Image.linear_gradient("L")
    ramp.resize(size, Image.Resampling.BILINEAR).save("other.png")
    expected = np.maximum(ramp.resize((160, 120), Image.Resampling.BILINEAR), scene.grey)
    assert np.abs(fuse("other.png", align="fit", grey=True) - expected).mean() < 1.5


@pytest.mark.parametrize("align", ["auto", "rig.json"])
def test_outside_the_infrareds_view_the_visible_picture_shows(street, narrow, fuse, align):
    fused, vis = fuse(align=align, upscaler="bicubic"), street[1]
    outside = np.ones(narrow.shape, bool)
    outside[86:454, 136:624] = False
    assert np.array_equal(fused[outside], vis[outside])
    assert (fused - vis).min() >= -30
    expected = emberfuse.fuse(ir=narrow, vis=vis, method="max")
    assert np.abs(fused - expected)[100:440, 150:610].mean() < 2


def test_crop_keeps_the_infrareds_view_and_scores_the_same(narrow, fuse):
    options = {"align": "rig.json", "upscaler": "bicubic"}
    assert np.abs(fuse(crop=True, grey=True, balance=1, **options) - narrow[WINDOW]).mean() < 1.5
    scores = emberfuse.score(ir="ir.png", vis="vis.png", fused="out.png", metrics=["SD"], **options)
    assert scores["SD"] == pytest.approx(narrow[WINDOW].std(), abs=1)


def test_unrelated_pictures_of_unequal_size_are_refused(scene, refusal):
    noise = np.random.default_rng(0).integers(256, size=(60, 80), dtype=np.uint8)
    Image.fromarray(cv2.blur(noise, (5, 5))).save("other.png")
    line = refusal("other.png")
    assert "other.png" in line and "--align fit" in line and "points" in line


def test_a_folder_gets_one_alignment_for_each_camera_size_and_zoom(scene, fuse_files, monkeypatch):
    frame_counts = []

    def count_frames(_policy, ir_shape, vis_shape, frames):
        frame_counts.append(len(list(frames)))
        return Alignment(np.eye(3), ir_shape, vis_shape)

    monkeypatch.setattr(rigs, "choose_alignment", count_frames)
    Path("ir").mkdir()
    Path("vis").mkdir()
    shots = [("A", 1.0, 2)] * 2 + [("B", 1.0, 2)] * 3 + [("A", 2.0, 2)] * 4 + [("A", 1.0, 4)] * 5
    for index, (model, zoom, reduction) in enumerate(shots):
        exif = Image.Exif()
        exif.update({272: model, 0x8769: {41988: zoom}})
        Image.fromarray(scene.vis).save(f"vis/{index}.jpg", exif=exif)
        Image.fromarray(scene.ir).reduce(reduction).save(f"ir/{index}.png")
    assert fuse_files("ir", "vis", "out", upscaler="bicubic") == []
    assert sorted(frame_counts) == [2, 3, 4, 5]
