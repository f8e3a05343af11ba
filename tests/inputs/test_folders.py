import errno
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from emberfuse import Options
from emberfuse.io.pairing import FilePair
from emberfuse.methods import find_method
from emberfuse.pipeline.workers import count_workers


def put(files):
    """Write even grey pictures, given by path and level."""
    for name, level in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("L", (8, 8), level).save(name)


def levels(folder="out"):
    """The level of each picture in the folder, by its name there."""
    pictures = sorted(Path(folder).rglob("[!.]*.*"))
    return {path.relative_to(folder).as_posix(): int(np.asarray(Image.open(path))[0, 0]) for path in pictures}


@pytest.fixture
def fuse_folders(fuse_files):
    return lambda ir="ir", vis="vis", output="out", method="mean", **options: fuse_files(
        ir, vis, output, method, **options
    )


@pytest.fixture
def two_pairs():
    put({"ir/a.png": 10, "ir/b.png": 20, "vis/a.png": 30, "vis/b.png": 100})
    return {"a.png": 20, "b.png": 60}


def test_files_pair_by_stem_not_by_order(fuse_folders):
    put({"ir/001.png": 10, "ir/002.PNG": 20, "ir/003.png": 30, "vis/002.JPG": 100, "vis/003.bmp": 200})
    (problem,) = fuse_folders()
    assert "001.png: has no partner" in problem
    assert levels() == {"002.png": 60, "003.png": 115}


@pytest.mark.parametrize(
    ("ir", "vis"), [("IR_001", "VIS_001"), ("001_ir", "001_rgb"), ("thermal1", "1"), ("cafe\u0301", "CAF\u00c9")]
)
def test_marks_of_modality_are_dropped(fuse_folders, ir, vis):
    put({f"ir/{ir}.png": 10, f"vis/{vis}.png": 30})
    assert fuse_folders() == []
    assert levels() == {f"{vis}.png": 20}


def test_ambiguous_marks_are_not_guessed(fuse_folders):
    put({"ir/1_ir.png": 10, "vis/1_rgb.png": 30, "vis/1_vis.png": 50, "ir/2_ir.png": 10, "vis/2_rgb.png": 30})
    (problem,) = fuse_folders()
    assert "1_rgb.png and" in problem and "1_vis.png" in problem
    assert levels() == {"2_rgb.png": 20}


@pytest.mark.parametrize("vis", ["both", None])
def test_no_file_is_paired_with_itself(fuse_folders, vis):
    put({"both/1_ir.png": 10, "both/1_rgb.png": 30})
    assert fuse_folders("both", vis) == []
    assert levels() == {"1_rgb.png": 20}


def test_an_output_folder_inside_an_input_is_left_out(fuse_folders, two_pairs):
    assert fuse_folders(output="vis/fused") == fuse_folders(output="vis/fused") == []
    assert levels("vis/fused") == two_pairs


def test_no_pairs_at_all_shows_a_name_from_each_side(refusal):
    put({"ir/left.png": 10, "vis/right.png": 30})
    assert "ir has left.png, and vis has right.png" in refusal("ir", "vis", "out")


def test_a_survey_is_mapped_picture_by_picture_unless_a_range_is_given(fuse_folders):
    put({"vis/cold.png": 0, "vis/warm.png": 0})
    Path("ir").mkdir()
    for name, coldest in (("cold", 0), ("warm", 20)):
        np.save(f"ir/{name}.npy", np.linspace(coldest + 10, coldest, 64).reshape(8, 8))
    assert fuse_folders(output="each") == fuse_folders(output="fixed", ir_range=(0, 50)) == []
    assert levels("each") == {"cold.png": 255, "warm.png": 255}
    assert levels("fixed") == {"cold.png": 51, "warm.png": 153}


def test_litter_is_ignored(fuse_folders, two_pairs):
    for name in (".DS_Store", "._a.png", "Thumbs.db", "a.txt", "a.json", ".thumbnails/a.png"):
        Path("ir", name).parent.mkdir(exist_ok=True)
        Path("ir", name).write_text("litter")
    assert fuse_folders() == []
    assert levels() == two_pairs


def test_subfolders_are_mirrored(fuse_folders):
    put({"ir/day/1.png": 10, "ir/night/1.png": 20, "vis/day/1.png": 200, "vis/night/1.png": 0})
    Path("ir/day/loop").symlink_to("..")
    assert fuse_folders(format="bmp") == []
    assert levels() == {"day/1.bmp": 105, "night/1.bmp": 10}


def test_damaged_pairs_are_listed_and_the_rest_fused(fuse_folders, two_pairs):
    put({"vis/0.png": 0, "vis/1.png": 0})
    Path("ir/0.png").write_bytes(b"")
    Path("ir/1.png").symlink_to("gone.png")
    first, second = fuse_folders()
    assert "0.png: is empty" in first and "1.png: no such file" in second
    assert levels() == two_pairs


def test_two_files_with_one_stem(fuse_folders, two_pairs):
    put({"vis/a.jpg": 0})
    (problem,) = fuse_folders()
    assert "a.jpg" in problem and "a.png" in problem
    assert levels() == {"b.png": 60}


def test_odd_characters_in_paths(fuse_folders):
    name = "nuit d'été 夜 <b>&=1,2 [x].v1.png"
    put({f"赤外 線/{name}": 10, f"vis/{name}": 30})
    assert fuse_folders("赤外 線", output="é=&") == []
    assert levels("é=&") == {name: 20}


def test_outputs_that_exist_or_are_inputs_are_kept(fuse_folders, two_pairs):
    put({"out/a.png": 7})
    Path("out/b.png").symlink_to("../vis/a.png")
    exists, is_input = fuse_folders()
    assert "--overwrite" in exists and "is an input" in is_input
    assert levels() == {"a.png": 7, "b.png": 30}
    assert fuse_folders(overwrite=True) == [is_input]
    assert levels() == {"a.png": 20, "b.png": 30}
    assert "is an input folder" in fuse_folders(output="vis", overwrite=True)[0]


def test_a_rerun_does_only_what_is_missing_even_after_a_move(fuse_folders, two_pairs):
    fuse_folders(output="first")
    shutil.copytree("first", "out", copy_function=shutil.copy)
    Path("out/b.png").unlink()
    before = Path("out/a.png").stat()
    assert fuse_folders(threads=1) == []
    assert os.path.samestat(before, Path("out/a.png").stat())
    assert levels() == two_pairs


@pytest.mark.parametrize("change", [{"method": "max"}, {"balance": 0.5}, {"strip_metadata": True}])
def test_old_pictures_never_pass_for_those_of_new_settings(fuse_folders, two_pairs, change):
    fuse_folders()
    assert ["--overwrite" in problem for problem in fuse_folders(**change)] == [True, True]
    assert levels() == two_pairs


@pytest.mark.parametrize("changed", ["ir/a.png", "vis/a.png", "out/a.png"])
def test_a_changed_file_is_noticed_though_its_date_is_the_same(fuse_folders, two_pairs, changed):
    fuse_folders()
    before = Path(changed).stat()
    put({changed: 12})
    os.utime(changed, ns=(before.st_atime_ns, before.st_mtime_ns))
    (problem,) = fuse_folders()
    assert "a.png" in problem and "--overwrite" in problem


@pytest.mark.parametrize("cause", [errno.ENOSPC, errno.EROFS])
def test_a_disk_that_takes_no_more_loses_nothing(fuse_folders, two_pairs, monkeypatch, cause):
    put({"out/a.png": 7})

    def write_half(path, content):
        path.write_text("half")
        raise OSError(cause, os.strerror(cause))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_half)
        (problem,) = fuse_folders(overwrite=True)
    assert f"a.png: cannot be written ({os.strerror(cause)})" in problem
    assert [path.name for path in Path("out").iterdir()] == ["a.png"]
    assert levels() == {"a.png": 7}


@pytest.mark.parametrize(
    ("method", "size", "workers"),
    [("mamba", (640, 480), 4), ("mamba", (1280, 1024), 1), ("max", (1280, 1024), 4), ("max", (8000, 6000), 1)],
)
def test_pairs_that_need_much_memory_take_turns(method, size, workers):
    Image.new("1", size).save("large.png")
    pairs = [FilePair("large", Path("large.png"), None)] * 9
    assert count_workers(pairs, Options(threads=8), find_method(method)) == workers


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("signal_name", ["SIGKILL", "SIGINT"])
@pytest.mark.parametrize("count", [200, 400], ids=["threads", "processes"])
def test_a_run_that_is_stopped_half_way_resumes(scene, signal_name, count):
    for folder in ("ir", "vis"):
        Path(folder).mkdir()
        for index in range(count):
            Path(folder, f"{index}.png").hardlink_to(f"{folder}.png")
    # A shell's background jobs inherit an ignored SIGINT.
    start = "import signal; signal.signal(2, signal.default_int_handler); from emberfuse.cli import main; main()"
    command = [sys.executable, "-c", start, "fuse", "--ir", "ir", "--vis", "vis", "-o", "out", "--threads", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        while not Path("out/5.png").exists() and process.poll() is None:
            time.sleep(0.002)
        # Ctrl-C reaches the whole group, and kill -9 the one process. The pipe closes once every worker has ended.
        (os.killpg if signal_name == "SIGINT" else os.kill)(process.pid, getattr(signal, signal_name))
        assert "Traceback" not in process.stderr.read()
    done = [np.asarray(Image.open(path)).shape for path in Path("out").glob("[0-9]*.png")]
    assert set(done) == {scene.vis.shape}
    rerun = subprocess.run(command, capture_output=True, text=True, check=True)
    assert rerun.stderr.endswith(f"{count - len(done)} fused, {len(done)} up to date, 0 failed.\n")
    assert len(list(Path("out").iterdir())) == count + 1  # The pictures and the ledger.
