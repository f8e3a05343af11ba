"""Measure a command as a user meets it: in a process of its own, from start to exit."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

EMBERFUSE = Path(sys.executable).with_name("emberfuse")


class Cost(NamedTuple):
    seconds: float
    busy_cores: float
    peak_mib: int
    messages: str


def measure(*command: object) -> Cost:
    """Run a command that must succeed. Linux only; its peak is never below that of the calling process."""
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as child:
        messages = child.stderr.read()
        _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        raise RuntimeError(f"{command} failed: {messages}")
    return Cost(seconds, (usage.ru_utime + usage.ru_stime) / seconds, usage.ru_maxrss // 1024, messages)


def named_methods(*defaults: str) -> list[str]:
    """The methods named on the script's command line, or else `defaults`."""
    return sys.argv[1:] or list(defaults)
