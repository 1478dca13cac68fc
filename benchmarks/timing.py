"""Times whole processes."""

import os
import statistics
import subprocess
import time
from typing import NamedTuple

ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


class Timing(NamedTuple):
    seconds: float
    processor_seconds: float
    """With those of its children."""
    status: int


def timed(argv, folder, **environment):
    began, quiet = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen(argv, cwd=folder, env=ENVIRONMENT | environment, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return Timing(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, process.returncode)


def in_turn(runs, repeats):
    """The median of each. They take turns, so that a busy spell slows all alike."""
    rounds = [[run() for run in runs] for _ in range(repeats)]
    return [Timing(*map(statistics.median_low, zip(*own, strict=True))) for own in zip(*rounds, strict=True)]
