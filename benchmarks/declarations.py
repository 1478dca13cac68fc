"""Follows each declaration that a default check offers, and counts those that remove their finding.

python benchmarks/declarations.py [FOLDER ...]

It checks the exam's faults, or else the programs of folders as public.py takes them.
"""

import contextlib
import json
import sys
import tempfile
from pathlib import Path

from candidates import FAULTY, quietly

import subspec


def findings(target, **declared):
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch), quietly():
        return subspec.check(target, declare=declared, isolated=True).findings


def is_removed(finding, before, after):
    """Whether fewer findings of its kind are left on its output."""
    counts = [
        sum((each.output, each.ordinary) == (finding.output, finding.ordinary) for each in found)
        for found in (before, after)
    ]
    return counts[1] < counts[0]


def programs(folders):
    for folder in folders:
        for entry in json.loads(Path(folder, "manifest.json").read_text("utf-8")):
            yield entry["file"], f"{Path(folder, entry['file']).resolve()}:{entry['name']}"


def main(folders):
    offered = working = 0
    for name, target in programs(folders) if folders else FAULTY.items():
        try:
            before = findings(target)
        except subspec.UsageError:
            continue
        for finding in before:
            print(f"{name}: {finding.output}: {finding.diagnosis or ''}", flush=True)
            if finding.declare:
                works = is_removed(finding, before, findings(target, **finding.declare))
                offered, working = offered + 1, working + works
                print(f"  {'works' if works else 'FAILS'}: {finding.declare}", flush=True)
    print(f"{working} of {offered} declarations remove their finding")


if __name__ == "__main__":
    main(sys.argv[1:])
