import json

import cv2
import numpy as np
import pytest
from PIL import Image

OUTLINE = [[109.5, 59.5], [429.5, 59.5], [429.5, 299.5], [109.5, 299.5]]
QUICK = ("--method", "max", "--upscaler", "bicubic")


@pytest.fixture
def frames(scene, photograph):
    return [(photograph(ir, OUTLINE, (160, 120))[0], vis) for ir, vis in map(scene, range(3))]


@pytest.fixture
def folders(tmp_path, frames):
    for side, band in enumerate(("ir", "vis")):
        (tmp_path / band).mkdir()
        for number, frame in enumerate(frames):
            Image.fromarray(frame[side]).save(tmp_path / band / f"{number}.png")
    return "--ir", tmp_path / "ir", "--vis", tmp_path / "vis"


@pytest.fixture
def pair(tmp_path, folders):
    return "--ir", tmp_path / "ir/0.png", "--vis", tmp_path / "vis/0.png"


def assert_is_the_rig(path):
    matrix = np.array(json.loads(path.read_text())["matrix"])
    corners = cv2.perspectiveTransform(np.array([[[0, 0], [160, 0], [160, 120], [0, 120]]]) - 0.5, matrix)
    np.testing.assert_allclose(corners[0], OUTLINE, atol=1)


def test_a_saved_alignment_fuses_as_the_estimate_does(run, tmp_path, pair):
    assert run("align", *pair, "-o", tmp_path / "rig.json").exit_code == 0
    assert_is_the_rig(tmp_path / "rig.json")
    run("fuse", *pair, *QUICK, "-o", tmp_path / "saved.png", "--align", tmp_path / "rig.json")
    run("fuse", *pair, *QUICK, "-o", tmp_path / "estimated.png")
    assert (tmp_path / "saved.png").read_bytes() == (tmp_path / "estimated.png").read_bytes()


def test_folders_give_one_alignment(run, tmp_path, folders):
    run("align", *folders, "-o", tmp_path / "rig.json")
    assert_is_the_rig(tmp_path / "rig.json")


def test_folders_of_two_rigs_are_refused(run, tmp_path, folders):
    Image.new("L", (80, 60)).save(tmp_path / "ir/2.png")
    result = run("align", *folders, "-o", tmp_path / "rig.json")
    assert result.exit_code == 1 and "2.png: differs" in result.stderr


def test_clips_are_lined_up_once_although_they_start_dark(run, tmp_path, frames, write_clip, read_clip):
    frames.insert(0, (frames[0][0], np.zeros_like(frames[0][1])))
    ir, vis = (write_clip(f"{side}.mp4", [frame[side] for frame in frames]) for side in (0, 1))
    run("align", "--ir", ir, "--vis", vis, "-o", tmp_path / "rig.json")
    assert_is_the_rig(tmp_path / "rig.json")
    run("fuse", "--ir", ir, "--vis", vis, "-o", tmp_path / "out.mp4", *QUICK)
    first = read_clip(tmp_path / "out.mp4")[1][0, ..., 1]
    assert first[:55].max() < 5
    assert np.abs(first[60:300, 110:430] - cv2.resize(frames[0][0], (320, 240)))[8:-8, 8:-8].mean() < 3


def test_points_and_the_overlay(run, tmp_path, pair):
    spots = [(10, 10), (150, 12), (140, 100), (20, 110)]
    points = [word for x, y in spots for word in ("--point", x, y, 2 * x + 110.5, 2 * y + 60.5)]
    run("align", *pair, *points, "-o", tmp_path / "rig.json", "--overlay", tmp_path / "check.png")
    assert_is_the_rig(tmp_path / "rig.json")
    red, _, blue = np.asarray(Image.open(tmp_path / "check.png"), int).transpose(2, 0, 1)
    rows, columns = np.nonzero(red - blue > 200)
    assert len(rows) > 500 and rows.min() >= 60 and columns.max() < 430
    assert (blue - red)[59:61, 200].max() > 200


def test_a_doubtful_estimate_writes_nothing(run, tmp_path, folders):
    result = run("align", "--ir", tmp_path / "ir/0.png", "--vis", tmp_path / "vis/1.png", "-o", tmp_path / "rig.json")
    assert result.exit_code == 1 and "0.png" in result.stderr and "--align fit" in result.stderr
    assert not (tmp_path / "rig.json").exists()


def test_no_file_is_replaced_unasked_and_no_input_ever(run, tmp_path, folders):
    (tmp_path / "rig.json").write_text("mine")
    assert "--overwrite" in run("align", *folders, "-o", tmp_path / "rig.json").stderr
    result = run("align", *folders, "-o", tmp_path / "rig.json", "--overlay", tmp_path / "vis/1.png", "--overwrite")
    assert "is an input" in result.stderr
    assert (tmp_path / "rig.json").read_text() == "mine"
