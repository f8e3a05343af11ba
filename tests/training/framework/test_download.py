"""Absent data sets. Every link here leads to a server of the test's own."""

import hashlib
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from emberfuse.evaluation import download
from emberfuse.evaluation.download import Archive, download_if_absent

COMMAND = "experiment=tiny trainer.max_steps=1 data.root=sets/msrs"


@pytest.fixture
def served(tmp_path, data_root, monkeypatch):
    """The URL of a zip file of the small MSRS, and its path."""
    monkeypatch.setenv("no_proxy", "*")
    shutil.make_archive(tmp_path / "site/msrs", "zip", data_root, "msrs")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/msrs.zip", tmp_path / "site/msrs.zip"
        server.shutdown()


def test_an_absent_set_is_downloaded_and_trained_on(train, served, tmp_path):
    url, path = served
    download.ARCHIVES["msrs"] = Archive(url, "msrs", hashlib.md5(path.read_bytes()).hexdigest())
    assert train(COMMAND).weights.exists()
    assert [path.name for path in (tmp_path / "sets").iterdir()] == ["msrs"]


def test_offline_the_message_gives_the_link_and_the_layout(train, closed_port):
    download.ARCHIVES["msrs"] = Archive(f"http://127.0.0.1:{closed_port}/msrs.zip")
    run = train(COMMAND, status=None)
    run.assert_refused("https://github.com/Linfeng-Tang/MSRS", "train/ir/ and train/vi/", "data.root")
    assert "The download failed" in run.errors


def test_a_set_with_no_direct_link_gives_its_page_and_layout(train):
    train("experiment=tiny data=llvip", status=None).assert_refused("LLVIP", "infrared/train/ and visible/train/")


def test_downloading_can_be_turned_off(train, served):
    download.ARCHIVES["msrs"] = Archive(served[0], "msrs")
    train(f"{COMMAND} data.download=false", status=None).assert_refused("should hold the msrs data set")


@pytest.mark.parametrize("fault", ["checksum", "cut short", "gone"])
def test_a_bad_download_leaves_nothing(served, tmp_path, fault):
    url, path = served
    if fault == "cut short":
        path.write_bytes(path.read_bytes()[:5000])
    if fault == "gone":
        path.unlink()
    download.ARCHIVES["msrs"] = Archive(url, "msrs", "0" * 32 if fault == "checksum" else None)
    download_if_absent("msrs", tmp_path / "sets/msrs")
    assert not list((tmp_path / "sets").iterdir())


def test_a_folder_that_holds_anything_is_left_alone(served, tmp_path):
    download.ARCHIVES["msrs"] = Archive(served[0], "msrs")
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/notes.txt").write_text("mine")
    download_if_absent("msrs", tmp_path / "mine")
    assert [path.name for path in (tmp_path / "mine").iterdir()] == ["notes.txt"]
