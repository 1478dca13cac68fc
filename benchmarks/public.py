"""Checks other people's code with the bare command, and again with each output of the right ones corrupted.

python benchmarks/public.py FOLDER

FOLDER holds the files, and a manifest.json with "file", "name" and "truth" for each. The truth is "right",
"faulty", or "variant" for one that is right under a convention which must be declared. "lines" may list the
faulty lines. Read the files before you run them.
"""

import argparse
import contextlib
import json
import re
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import subspec

CORRUPTING = """
import functools, inspect, runpy, sys
import numpy as np

original, MEMBER, PLACE = runpy.run_path({file!r})[{name!r}], {member!r}, {place!r}


def spoilt(value):
    if isinstance(value, dict):
        return {{key: spoilt(item) for key, item in value.items()}}
    array = np.asarray(value)
    if array.dtype.kind not in "fc":
        return np.roll(array, 1) if array.ndim else value + 1
    return array + 0.02 * np.abs(array).max() * np.cos(np.arange(array.size)).reshape(array.shape)


def spoiling(function):
    @functools.wraps(function)
    def call(*arguments, **keywords):
        value = function(*arguments, **keywords)
        if PLACE is None:
            return spoilt(value)
        return tuple(spoilt(item) if at == PLACE else item for at, item in enumerate(value))

    return call


def from_outside(self, name):
    value = object.__getattribute__(self, name)
    if name != MEMBER or sys._getframe(1).f_code.co_filename == {file!r}:
        return value
    return spoiling(value) if callable(value) else spoilt(value)


if inspect.isclass(original):
    original.__getattribute__ = from_outside
target = original if inspect.isclass(original) else spoiling(original)
"""


def outcome(target, python):
    """How it fares on ordinary data, and its run. The run is short, as some programs draw on each fit."""
    try:
        (run,) = subspec.check(target, python=python, level="ordinary", cases=60, isolated=True).runs
    except subspec.UsageError as error:
        return "no verdict", None, str(error)
    words = {"pass": "passes", "fail": "fails", "error": "no verdict"}
    return (
        words[run.verdict],
        run,
        run.error or "; ".join(f"{f.output}: {f.diagnosis or f.note}" for f in run.findings),
    )


def places(run):
    """The member and the place in a tuple of each output."""
    fit = re.findall(r"model\.(\w+)", run.reading.get("fit", "model.fit"))
    for source in run.outputs.values():
        member = re.findall(r"model\.(\w+)", source) or (
            fit or [""] if "result" in source else re.findall(r"\w+", source)
        )
        place = re.search(r"(?:result|\))\[(\d)\]", source)
        yield member[0], place and int(place[1])


def judged(entry, folder, torch):
    file = str(folder / entry["file"])
    python = torch if "import torch" in Path(file).read_text("utf-8") else None
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        verdict, run, why = outcome(f"{file}:{entry['name']}", python)
        corrupted = []
        for member, place in dict.fromkeys(places(run)) if verdict == "passes" and not python else ():
            Path("corrupted.py").write_text(
                CORRUPTING.format(file=file, name=entry["name"], member=member, place=place)
            )
            corrupted.append((member or place, outcome("corrupted.py:target", python)[0]))
    lines = {place.line for finding in (run.findings if run else ()) for place in finding.where}
    return verdict, run and (list(run.outputs), run.not_judged), why, corrupted, lines


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--torch", help="an interpreter that has PyTorch")
    options = parser.parse_args()
    entries = json.loads((options.folder / "manifest.json").read_text("utf-8"))
    verdicts, corruptions, located = Counter(), Counter(), Counter()
    with ProcessPoolExecutor() as pool:
        results = pool.map(partial(judged, folder=options.folder.resolve(), torch=options.torch), entries)
        for entry, (verdict, outputs, why, corrupted, lines) in zip(entries, results, strict=True):
            verdicts[entry["truth"], verdict] += 1
            corruptions.update(verdict for _, verdict in corrupted)
            if verdict == "fails" and entry.get("lines"):
                located[not lines.isdisjoint(entry["lines"])] += 1
            unseen = [where for where, verdict in corrupted if verdict == "passes"]
            print(
                entry["file"],
                entry["truth"],
                verdict,
                outputs,
                " ".join(why.split())[:200],
                unseen or "",
                flush=True,
            )
    for (truth, verdict), count in sorted(verdicts.items()):
        print(f"{truth}, {verdict}: {count}")
    print(f"A faulty line is named in {located[True]} of {located.total()}")
    print(f"Corrupted: {dict(corruptions)}")


if __name__ == "__main__":
    main()
