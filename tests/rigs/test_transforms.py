import json

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emberfuse import InputError
from emberfuse.prepare.alignment import Alignment, InfraredView, from_camera_record, from_points, load_alignment

DOUBLED = Alignment(np.array([[2, 0, 40.5], [0, 2, 20.5], [0, 0, 1]]), (60, 80), (200, 300), confidence=0.9)
SPOTS = np.array([[5.0, 5], [70, 8], [75, 50], [10, 55], [40, 30], [20, 20]])
VERSION_1 = {
    "format_version": 1,
    "matrix": [[2, 0, 40.5], [0, 2, 20.5], [0, 0, 1]],
    "confidence": 0.9,
    "ir_size": {"width": 80, "height": 60},
    "vis_size": {"width": 300, "height": 200},
}


def test_the_file_has_the_documented_fields():
    assert json.loads(DOUBLED.to_json()) == VERSION_1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_version_1_file_opens_however_an_editor_saved_it(tmp_path, encoding):
    (tmp_path / "rig.json").write_text(json.dumps(VERSION_1), encoding=encoding)
    assert load_alignment(tmp_path / "rig.json").to_json() == DOUBLED.to_json()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 2}, "newer"),
        ({"matrix": [[1, 0], [0, 1]]}, "3×3"),
        ({"matrix": [[1, 0, float("nan")], [0, 1, 0], [0, 0, 1]]}, "finite"),
        ({"matrix": [[0, 0, 0], [0, 0, 0], [0, 0, 1]]}, "flattens"),
        ({"matrix": [[1, 0, 0], [0, 1, 0], [-0.1, 0, 1]]}, "folds"),
        ({"matrix": [[1, 0, 900], [0, 1, 0], [0, 0, 1]]}, "outside"),
        ({"matrix": "none"}, "not an alignment file"),
        ({"ir_size": {"width": 80}}, "no 'height'"),
        ({"ir_size": {"width": 0, "height": 60}}, "not positive"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_cause(tmp_path, change, cause):
    (tmp_path / "rig.json").write_text(json.dumps(VERSION_1 | change))
    with pytest.raises(InputError, match=f"rig.json: .*{cause}"):
        load_alignment(tmp_path / "rig.json")


def test_an_alignment_serves_other_resolutions_but_not_other_proportions():
    np.testing.assert_allclose(DOUBLED.for_shapes((60, 80), (400, 600)).matrix, [[4, 0, 81.5], [0, 4, 41.5], [0, 0, 1]])
    with pytest.raises(InputError, match=r"300×200.*300×300"):
        DOUBLED.for_shapes((60, 80), (300, 300))


def test_a_camera_s_record_gives_the_width_and_the_centre():
    view = InfraredView(from_camera_record((2.0, -10, 20), (60, 80), (480, 640)))
    assert view.window == (slice(140, 380), slice(150, 470))


@given(st.floats(1, 2.5), st.floats(-10, 10), st.floats(30, 60), st.sampled_from([0, 0.003]))
def test_points_give_back_their_transform(scale, degrees, shift, tilt):
    truth = np.vstack([cv2.getRotationMatrix2D((0, 0), degrees, scale), [tilt, 0, 1]])
    truth[:2, 2] = shift
    targets = cv2.perspectiveTransform(SPOTS[None], truth)[0]
    matrix = from_points(np.hstack([SPOTS, targets]), (60, 80), (300, 400)).matrix
    np.testing.assert_allclose(cv2.perspectiveTransform(SPOTS[None], matrix)[0], targets, atol=0.01)


def test_slightly_wrong_clicks_bring_no_perspective():
    clicks = 2 * SPOTS[:4] + 20 + [[1, 0], [-1, 1], [0, -1], [1, 1]]
    assert not from_points(np.hstack([SPOTS[:4], clicks]), (60, 80), (200, 300)).matrix[2, :2].any()


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        (np.hstack([SPOTS, 2 * SPOTS])[:3], "4 or more"),
        ([[1, 2, 3, 4], [1, 2]], "4 or more"),
        (np.hstack([2 * SPOTS, SPOTS]), "Point 2 .* outside the 80×60 infrared"),
        ([[n, n, 2 * n, 2 * n] for n in (1, 9, 20, 50)], "one line"),
        (np.hstack([SPOTS[:4], 2 * SPOTS[[1, 0, 2, 3]]]), "contradict"),
        (np.hstack([SPOTS, 2 * SPOTS + np.eye(6, 2, -4) * 60]), "contradict"),
    ],
)
def test_bad_points_are_refused(points, cause):
    with pytest.raises(InputError, match=cause):
        from_points(points, (60, 80), (200, 300))


@pytest.mark.parametrize("ir_size", [(80, 60), (320, 240)])
def test_the_warp_of_a_whole_number_scale_is_a_plain_enlargement(ir_size):
    ramp = np.add.outer(np.linspace(0, 0.4, 60), np.linspace(0, 0.6, 80)).astype(np.float32)
    view = InfraredView(DOUBLED)
    assert (view.window, view.sensor_shape) == ((slice(20, 140), slice(40, 200)), (60, 80))
    np.testing.assert_allclose(view.warp(cv2.resize(ramp, ir_size)), cv2.resize(ramp, (160, 120)), atol=0.002)


def test_coverage_fades_at_the_infrared_s_edge_but_not_at_the_picture_s():
    overhanging = Alignment(np.array([[4, 0, -30.0], [0, 4, 1.5], [0, 0, 1]]), (60, 80), (240, 400))
    coverage = InfraredView(overhanging).coverage()
    assert (coverage[:, :280] == 1).all()
    assert 0 <= coverage[0, -1] < 0.25 < coverage[0, -3] < 0.75


def test_a_turned_view_covers_its_inner_window_and_not_its_corners():
    matrix = np.vstack([cv2.getRotationMatrix2D((-300, 400), -4, 1) @ DOUBLED.matrix, [0, 0, 1]])
    view = InfraredView(Alignment(matrix, (60, 80), (200, 300)))
    whole = np.zeros((200, 300))
    whole[view.window] = view.coverage()
    assert view.coverage()[0, 0] == 0
    assert whole[view.inner_window].min() > 0
