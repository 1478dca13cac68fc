"""Finds out whether a PCA takes its samples in rows or in columns, and labels in the last column."""

from collections.abc import Sequence

import numpy as np

from subspec.targets.discovery import names
from subspec.targets.discovery.outputs import bare
from subspec.targets.discovery.roles import ASIDE, role_of
from subspec.targets.discovery.surveying import Find, alike

SURE = 3
"""A lead of this many votes needs no further evidence."""


def votes(finds: Sequence[Find]) -> dict[str, int]:
    """The evidence that these arrays came from data in the right layout."""
    found = {}
    for find in finds:
        role, value = role_of(find), find.value
        if role.output == "new_scores":
            found["new rows"] = 4
        elif role.output == "mean":
            found["mean"] = 1
        elif role.output in ("scores", "components") and value.ndim == 2:
            long_axis = int(np.argmax(value.shape)) if find.axes != "dd" else 0
            lengths = np.linalg.norm(value, axis=long_axis)
            is_unit = alike(lengths, np.ones(len(lengths)), 0.05)
            if role.output == "scores" and not is_unit and not names.are_loadings(find.name):
                found["scores"] = 2
            elif role.output == "components" and is_unit:
                found["directions"] = 1
    return found


def is_centred(finds: Sequence[Find]) -> bool:
    """Whether a shift of the data leaves some result as it was, as it does after centring."""
    for find in finds:
        role, after = role_of(find), find.views.get("shifted")
        if role.output in ("", ASIDE, "mean") or after is None or after.shape != find.value.shape:
            continue
        before = find.value
        if role.output in ("scores", "new_scores"):
            before, after = (each - each.mean(axis=role.axis, keepdims=True) for each in (before, after))
        if alike(np.abs(after), np.abs(before), 1e-3):
            return True
    return False


def takes_columns(by_rows: Sequence[Find], by_columns: Sequence[Find]) -> bool | None:
    """None if the calls cannot tell."""
    rows, columns = votes(by_rows), votes(by_columns)
    lead = sum(columns.values()) - sum(rows.values())
    centres_rows, centres_columns = is_centred(by_rows), is_centred(by_columns)
    if abs(lead) >= SURE:
        return lead > 0
    if lead > 0:
        # Directions alone are also what a forgotten transpose gives.
        is_shown = bool(columns.keys() - {"directions"})
        return True if is_shown and (centres_columns or not centres_rows) else None
    return None if centres_columns and not centres_rows else False


def hands_back_last_column(finds: Sequence[Find]) -> bool:
    """Whether the result is a table that ends with the data's last column, as one of labels would."""
    tables = [find for find in finds if bare(find.source) == "result" and find.axes[:1] == "n"]
    return any(
        f.value.ndim == 2 and f.axes != "nd" and alike(f.value[:, -1], f.data.X[:, -1]) for f in tables
    )
