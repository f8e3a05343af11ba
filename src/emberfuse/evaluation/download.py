"""Fetch the data sets whose authors offer a direct link."""

import hashlib
import logging
import shutil
import tempfile
import zipfile
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from tqdm import tqdm

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class Archive:
    """A zip file, and the folder in it that becomes the data set's root."""

    url: str
    folder: str = "."
    md5: str | None = None
    """GitHub builds its archives on demand, so they have no fixed sum. HTTPS and the zip's own checks guard them."""


ARCHIVES = {
    "msrs": Archive("https://github.com/Linfeng-Tang/MSRS/archive/refs/heads/main.zip", "MSRS-main"),
    "roadscene": Archive("https://github.com/hanna-xu/RoadScene/archive/refs/heads/master.zip", "RoadScene-master"),
    "coco": Archive("http://images.cocodataset.org/zips/train2014.zip", md5="0da8c0bd3d6becc4dcb32757491aca88"),
    "div2k": Archive("https://data.vision.ee.ethz.ch/cvl/DIV2K/DIV2K_train_HR.zip"),
    "bsds500": Archive("https://github.com/BIDS/BSDS500/archive/refs/heads/master.zip", "BSDS500-master"),
}


def download_if_absent(name: str, root: Path | str) -> None:
    """Fill `root` if it is absent or empty, whole or not at all.

    A failure is only logged: listing the set then refuses with its page and its layout.
    """
    root = Path(root).expanduser().resolve()
    if name not in ARCHIVES or root.is_file() or any(root.glob("*")):
        return
    archive = ARCHIVES[name]
    log.info("Downloading %s from %s to %s. Pass data.download=false to prevent this", name, archive.url, root)
    try:
        root.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f".{root.name}-", dir=root.parent) as scratch:
            unpacked = _fetch_and_unpack(archive, Path(scratch))
            if root.exists():
                root.rmdir()
            unpacked.rename(root)
    except (OSError, HTTPException, zipfile.BadZipFile) as error:
        log.warning("The download failed: %s", error)


def _fetch_and_unpack(archive: Archive, scratch: Path) -> Path:
    with (scratch / "archive.zip").open("w+b") as file:
        with (
            urlopen(archive.url, timeout=TIMEOUT_SECONDS) as response,
            tqdm.wrapattr(response, "read", total=response.length, disable=None) as counted,
        ):
            shutil.copyfileobj(counted, file)
        file.seek(0)
        if archive.md5 is not None and hashlib.file_digest(file, "md5").hexdigest() != archive.md5:
            raise zipfile.BadZipFile("the file's checksum is not the published one")
        zipfile.ZipFile(file).extractall(scratch / "unpacked")
    return scratch / "unpacked" / archive.folder
