"""Cases as they are stored, and the checks on the way back in."""

from typing import Any

import numpy as np

from subspec.errors import UsageError
from subspec.properties.case import Case
from subspec.properties.measure import Array
from subspec.properties.method import Method
from subspec.report import SavedCase

MOST_ENTRIES = 10**8


def saved(case: Case) -> SavedCase:
    def listed(array: Array | None) -> Any:
        return None if array is None else array.tolist()

    return SavedCase(
        listed(case.X),
        case.k,
        listed(case.y),
        listed(case.new),
        listed(case.Z),
        case.X.dtype.name,
        saved(case.earlier) if case.earlier else None,
        saved(case.other) if case.other else None,
        case.entry,
        case.layout,
        case.writeable,
        list(case.batches) if case.batches else None,
        case.fraction,
        dict(case.options),
        case.family,
    )


def restored(stored: SavedCase, method: Method) -> Case:
    X = matrix("X", stored.X, stored.dtype)
    case = own_case(method, X, stored.y, stored.k)
    new, Z = (None if rows is None else matrix(name, rows, dtype, 1) for name, rows, dtype in
              (("new", stored.new, stored.dtype), ("Z", stored.Z, "float64")))  # fmt: skip
    for name, array, columns in ("new", new, case.d), ("Z", Z, case.k):
        if array is not None and array.shape[1] != columns:
            raise UsageError(f"{name} has {array.shape[1]} columns, not {columns}")
    if stored.batches and (min(stored.batches) < 1 or sum(stored.batches) != case.n):
        raise UsageError(f"batches must be sizes that add up to the {case.n} rows of X")
    if stored.fraction is not None and not 0 < stored.fraction < 1:
        raise UsageError(f"fraction must lie between 0 and 1, not at {stored.fraction}")
    if strange := set(stored.options) - set(method.option_names):
        raise UsageError(f"{method.name} has no option {min(strange)!r}")
    return case.but(
        new=case.new if new is None else new,
        Z=case.Z if Z is None else Z,
        earlier=stored.earlier and restored(stored.earlier, method),
        other=stored.other and restored(stored.other, method),
        entry=stored.entry,
        layout=stored.layout,
        writeable=stored.writeable,
        batches=tuple(stored.batches) if stored.batches else None,
        fraction=stored.fraction,
        options=stored.options or case.options,
    )


def matrix(name: str, values: Any, dtype: str | None = None, least_rows: int = 2) -> Array:
    try:
        array = np.asarray(values, dtype)
        if array.dtype.kind in "Ob" or (array.dtype.kind == "f" and array.dtype.itemsize not in (4, 8)):
            array = array.astype(float)
    except (TypeError, ValueError, OverflowError) as error:
        raise UsageError(f"{name} is not a matrix of numbers: {error}") from None
    if array.dtype.kind not in "fiu":
        raise UsageError(f"{name} must hold real numbers, not {array.dtype}")
    if array.ndim != 2 or len(array) < least_rows or not array.size:
        raise UsageError(
            f"{name} must have a sample in each of {least_rows} or more rows, but has shape {array.shape}"
        )
    if array.size > MOST_ENTRIES:
        raise UsageError(f"{name} has {array.size:,} entries, and the limit is {MOST_ENTRIES:,}")
    if not np.isfinite(array).all():
        row, column = np.argwhere(~np.isfinite(array))[0]
        raise UsageError(f"{name}[{row}, {column}] is {array[row, column]}, and every entry must be finite")
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def _labels(values: Any, n: int) -> Array:
    if values is None:
        raise UsageError("this method needs labels y beside X")
    y = np.asarray(values)
    y = np.array(y.tolist()) if y.dtype.kind == "O" else y
    if y.shape not in ((n,), (n, 1)):
        raise UsageError(f"y must have one label for each of the {n} rows of X, but has shape {y.shape}")
    if missing := [
        row for row, label in enumerate(np.ravel(values).tolist()) if label is None or label != label
    ]:
        raise UsageError(f"y[{missing[0]}] is missing, and every row needs a label")
    return y.ravel()


def own_case(method: Method, X: Array, y: Any, k: int | None) -> Case:
    labels = _labels(y, len(X)) if method.supervised else None
    case = method.case_from(X, labels)
    most = method.most_components(case)
    if most < 1:
        raise UsageError(
            f"the data is no input for {method.name}" + ": y has only one class" * method.supervised
        )
    if k is not None and not 1 <= k <= most:
        raise UsageError(f"k must be from 1 to {most} for this data, not {k}")
    return case if k is None else method.case_from(X, labels, k)
