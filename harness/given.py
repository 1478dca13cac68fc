"""Cases that the user gives: a report, one case from it, or their own data."""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from subspec.casefile import MOST_ENTRIES, matrix, own_case, restored
from subspec.errors import UsageError
from subspec.examiner import Examiner
from subspec.properties.case import Case
from subspec.properties.measure import Array
from subspec.properties.method import Method
from subspec.report import FORMAT, Finding, Report, SavedCase

MOST_JSON_BYTES = 200 << 20


@dataclass(frozen=True)
class Given:
    name: str
    stored: list[tuple[str | None, SavedCase]]
    """Each with its method, where that is known."""
    data: tuple[Array, Any, int | None] | None = None

    def suits(self, method: Method) -> bool:
        if self.data:
            return self.data[1] is not None or not method.supervised
        return bool(self._stored_for(method))

    def _stored_for(self, method: Method) -> list[SavedCase]:
        labelled = [(name, case) for name, case in self.stored if case.y is not None or not method.supervised]
        return [case for name, case in labelled if name in (None, method.name)]

    def mismatch(self) -> UsageError:
        methods = sorted({name for name, _ in self.stored if name})
        held = f"holds only cases for {', '.join(methods)}" if methods else "has no labels y"
        return UsageError(f"{self.name} {held}")

    def cases(self, examiner: Examiner) -> list[Case]:
        method = examiner.method
        try:
            cases = (
                [own_case(method, *self.data)]
                if self.data
                else [restored(c, method) for c in self._stored_for(method)]
            )
        except UsageError as error:
            raise UsageError(f"{self.name}: {error}") from None
        plain = {"earlier": None, "other": None, "batches": None, "fraction": None, "layout": "C"}
        return [case if examiner.can_take(case) else case.but(**plain) for case in cases]


def given(source: Any) -> Given:
    """From a path, a report, a finding, a saved case, a matrix X, a pair (X, y), or a mapping of X, y and k."""
    if isinstance(source, str | Path):
        return _read(Path(source))
    if isinstance(source, Report):
        stored = [(run.method, finding.case) for run in source.runs for finding in run.findings]
        if not stored:
            raise UsageError("the report holds no finding to replay")
        return Given("the report", list(stored))
    if isinstance(source, Finding | SavedCase):
        return Given("the case", [(None, source.case if isinstance(source, Finding) else source)])
    if not isinstance(source, Mapping):
        source = dict(zip("Xy", source, strict=False)) if isinstance(source, tuple) else {"X": source}
    if "X" not in source:
        raise UsageError(f"there is no array named X, only: {', '.join(map(str, source)) or 'none'}")
    k = np.asarray(source.get("k", 0))
    if k.size != 1 or k.dtype.kind not in "iu":
        raise UsageError("k must be one whole number")
    return Given(
        "the data", [], (matrix("X", source["X"]), source.get("y"), k.item() if "k" in source else None)
    )


def _read(path: Path) -> Given:
    try:
        found = given(_arrays(path) if path.suffix.lower() in (".npy", ".npz") else _json(path))
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror or error}") from None
    except (
        UsageError,
        ValueError,
        EOFError,
        RecursionError,
        zipfile.BadZipFile,
        msgspec.MsgspecError,
    ) as error:
        raise UsageError(f"cannot read {path}: {error}") from None
    return Given(str(path), found.stored, found.data)


def _arrays(path: Path) -> Any:
    loaded = np.load(path, mmap_mode="r", allow_pickle=False)
    if isinstance(loaded, np.ndarray):
        return loaded
    with loaded:
        if any(member.file_size > 8 * MOST_ENTRIES + 4096 for member in loaded.zip.infolist()):
            raise UsageError(f"an array is larger than the limit of {MOST_ENTRIES:,} entries")
        return {name: loaded[name] if name in ("X", "y", "k") else None for name in loaded}


def _json(path: Path) -> Any:
    if path.stat().st_size > MOST_JSON_BYTES:
        raise UsageError(f"it is larger than {MOST_JSON_BYTES >> 20} MiB. Save large data as .npz")
    content = json.loads(path.read_bytes())
    keys = content if isinstance(content, dict) else {}
    if keys.get("format", FORMAT) != FORMAT:
        raise UsageError(f"it has format {keys['format']!r}, and this version reads format {FORMAT}")
    return msgspec.convert(content, Report if "runs" in keys else Finding if "case" in keys else SavedCase)
