import shutil
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import ExifTags, Image

import emberfuse
from emberfuse.cli import main
from emberfuse.evaluation import figure

NAMES = ["1", "2", "night/3"]


@pytest.fixture
def pairs(tmp_path, write_pairs, monkeypatch):
    monkeypatch.setattr(figure, "DOTS_PER_INCH", 30)
    return write_pairs(tmp_path / "pairs", NAMES)


@pytest.fixture
def compare(pairs, tmp_path):
    def run(*arguments, output=tmp_path / "out", status=0):
        given = ["--ir", pairs / "ir", "--vis", pairs / "vi", "-o", output, "--methods", "mean", *arguments]
        outcome = CliRunner().invoke(main, ["compare", *map(str, given)], catch_exceptions=False)
        assert outcome.exit_code == status, outcome.stderr
        return outcome

    return run


def test_the_scores_are_those_of_the_saved_pictures(compare, pairs, tmp_path, read_csv):
    assert "3 pairs" in compare().stdout
    rows = read_csv(tmp_path / "out/pairs.csv")
    assert [(row["method"], row["pair"]) for row in rows] == [(label, n) for label in ("mean", "max") for n in NAMES]
    sources = {"ir": pairs / "ir/night/3.png", "vis": pairs / "vi/night/3.png"}
    saved = tmp_path / "out/fused/1-mean/night/3.png"
    np.testing.assert_array_equal(Image.open(saved), emberfuse.fuse(**sources, method="mean"))
    scores = emberfuse.score(**sources, fused=saved)
    assert {key: float(rows[2][key]) for key in scores} == pytest.approx(scores, rel=1e-5)


def test_nothing_written_holds_exif_or_an_absolute_path(compare, pairs, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Make] = "Telltale camera"
    for path in list((pairs / "vi").rglob("*.png")):
        Image.open(path).copy().save(path, exif=exif)
    tools = [shutil.copytree(pairs / "vi", tmp_path / tool / "results") for tool in ("a", "b")]
    assert "results (b/results)" in compare("--fused", tools[0], "--fused", tools[1]).stdout
    files = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert len(files) == 7 + 6 * len(NAMES)
    for path in files:
        assert b"Telltale" not in path.read_bytes()
        assert tmp_path.name.encode() not in path.read_bytes()


def test_faulty_inputs_are_listed_and_the_rest_compared(compare, pairs, tmp_path):
    tool = shutil.copytree(pairs / "vi", tmp_path / "tool")
    (pairs / "ir/1.png").write_bytes(b"")
    Image.new("L", (9, 9)).save(tool / "2.png")
    outcome = compare("--fused", tool, status=1)
    assert "1 pair\n" in outcome.stdout
    assert "1.png: is empty" in outcome.stderr
    assert "2.png: is 9×9" in outcome.stderr
    assert (tmp_path / "out/report.html").exists()


def test_with_no_pair_in_common_there_is_no_report(compare, pairs, tmp_path):
    for path in (pairs / "ir").rglob("*.png"):
        path.write_bytes(b"")
    assert "No pair was scored" in compare(status=1).stderr
    assert not (tmp_path / "out/report.html").exists()


def test_outputs_are_replaced_only_when_asked_and_inputs_never(compare, pairs):
    output = pairs / "vi" / "out"
    compare(output=output)
    assert "--overwrite" in compare(output=output, status=1).stderr
    assert "3 pairs" in compare("--overwrite", output=output).stdout
    assert "is an input" in compare("--overwrite", "--fused", output / "fused/2-max", output=output, status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("--methods best", "no method 'best'"), ("--figure-pair 4", "no pair has"), ("--box 0 0 0 5", "above 0")],
)
def test_a_wrong_call_is_refused_before_any_work(compare, tmp_path, arguments, cause):
    assert cause in compare(*arguments.split(), status=2).stderr
    assert not (tmp_path / "out").exists()


def test_the_figure_shows_the_chosen_pair_and_boxes(compare, monkeypatch):
    drawn = []
    monkeypatch.setattr("emberfuse.evaluation.comparison.save_figure", lambda scenes, _: drawn.extend(scenes))
    compare("--figure-pair", "2", "--box", 54, 0, 10, 8)
    (scene,) = drawn
    assert scene.boxes == [(54, 0, 10, 8)]
    assert [label for label, _ in scene.pictures] == ["Infrared", "Visible", "mean", "max"]
    assert "--box reaches past" in compare("--overwrite", "--box", 55, 0, 10, 8, status=1).stderr


def test_comparing_needs_nothing_of_the_train_extra():
    code = "import sys, emberfuse.evaluation.comparison; print({'torch', 'hydra', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
