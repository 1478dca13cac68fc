"""Says what an array is, from its shape, its name and how it responds to the data. The oracle has no say."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from subspec.properties.core.measure import Array
from subspec.targets.discovery import names
from subspec.targets.discovery.samples import COLUMNS, FEW_ROWS, ROWS, Sample
from subspec.targets.discovery.surveying import Find, alike, cosines

ASIDE, CLASS_MEAN = "aside", "class mean"
SPECTRA_BY_CLAIM = {
    "variances": ("explained_variance", "eigenvalues"),
    "singular_values": ("singular_values",),
    "ratio": ("explained_variance_ratio", "explained_variance_percent"),
    "cumulative": ("cumulative_ratio", "cumulative_percent"),
}


class Role(NamedTuple):
    """An output's name, ASIDE for what is provably no result, or nothing for what is not understood."""

    output: str = ""
    axis: int | None = None
    """Of a matrix, the axis that counts components, classes or samples, whichever the output has first."""
    claimed: str = ""
    """The output that its name says it is, where the calls say otherwise."""


def role_of(find: Find) -> Role:
    if find.axes == "c" and names.are_priors(find.name) and _may_be_chances(find.value):
        return _by_class(find, Role("priors"))
    if _is_no_result(find):
        return Role(ASIDE)
    value, axes = find.value, find.axes
    if not find.claim and "m" not in axes and all(map(find.ignores, ("doubled", "steep", "last changed"))):
        return Role()  # A constant, such as an identity matrix.
    if "m" in axes or "z" in axes:
        return _role_on_new_rows(find)
    if "n" in axes:
        return _role_on_samples(find)
    is_diagonal = value.ndim == 2 and len(set(value.shape)) == 1 and alike(np.diag(value.diagonal()), value)
    # A PCA's scores have their variances for a covariance. That of an LDA's scores is no spectrum.
    if is_diagonal and (find.claim != "covariance" or find.data.class_count == 1):
        return _spectrum(find)
    if axes == "dd":
        return _square(find)
    if value.ndim == 2 and "d" in axes:
        other = 1 - axes.index("d")
        if axes[other] == "c" and (find.claim == "mean" or _follows_shift(find)):
            return _by_class(find, Role("means", other))
        is_per_class = axes[other] == "c" and find.call != "fit"
        # A table of the spectrum has a row for each column too, but ignores their order.
        is_other = find.claim != "directions" and (is_per_class or find.ignores("reordered"))
        return Role() if is_other else Role(_directions(find), other)
    if axes == "d" and (role := _feature_vector(find)):
        return role
    is_one_value = find.raw.ndim > 0 and not axes and find.claim in SPECTRA_BY_CLAIM
    is_per_class = axes == "c" and find.claim not in SPECTRA_BY_CLAIM
    return _spectrum(find) if (value.ndim == 1 and not is_per_class) or is_one_value else Role()


def _by_class(find: Find, role: Role) -> Role:
    """The role, unless the classes stand in an order of the code's own, such as that of first appearance."""
    axis, after = role.axis or 0, find.views.get("relabelled", find.value)
    if find.name == f"{role.output}_" or after.shape != find.value.shape:  # `classes_` gives their order.
        return role
    is_permuted = "relabelled" in find.views and alike(np.sort(after, axis), np.sort(find.value, axis))
    is_sorted = alike(after, np.roll(find.value, 1, axis)) and not _has_second_class_first(find, axis)
    return Role() if is_permuted and not is_sorted else role


def _has_second_class_first(find: Find, axis: int) -> bool:
    """Whether the second of two classes, which is the larger, comes first. Relabelling cannot tell."""
    if find.data.class_count != 2:
        return False
    first, second = np.moveaxis(find.value, axis, 0)
    moved = find.views.get("first moved", find.value)
    return bool(first > second) if find.axes == "c" else not alike(moved.take(1, axis), second)


def _follows_shift(find: Find) -> bool:
    """The singular values of uncentred data grow with a shift too, but do not go with the columns."""
    return 0.5 < find.share_of_shift("shifted") < 1.5 and find.degree != 2 and not find.ignores("reordered")


def _directions(find: Find) -> str:
    return "components" if find.data.class_count == 1 else "scalings"


def _statistics(data: Sample) -> Iterator[Array]:
    """What code computes on its way, and is no output: the columns' spreads, and each class's own figures."""
    X, groups = data.X, [data.X[data.classes == place] for place in range(data.class_count)]
    for ddof in (0, 1):
        yield from (X.std(axis=0, ddof=ddof), X.var(axis=0, ddof=ddof))
    yield from (X.min(axis=0), X.max(axis=0), np.ptp(X, axis=0))
    if len(groups) > 1:
        means, sizes = np.array([group.mean(axis=0) for group in groups]), np.bincount(data.classes)
        yield from (means.mean(axis=0), means[0] - means[1], means[1] - means[0])
        yield from (means - X.mean(axis=0), (means - X.mean(axis=0)).T)
        yield from (sizes, sizes / len(X), *(sizes / len(X)), np.log(sizes / len(X)))
        for rows in (X, *groups):
            yield from (
                rows,
                *(np.cov(rows.T) * (len(rows) - 1) / by for by in (1, len(rows), len(rows) - 1)),
            )


def _is_no_result(find: Find) -> bool:
    """Whether it provably is the input, a count, indices or a statistic of the columns."""
    value, data = find.value, find.data
    if "m" not in find.axes and _is_a_count_or_labels(find):
        return True
    tables = [
        (table, rows)
        for rows in (data.X, data.new)
        for table in (value, value.T)
        if table.shape == rows.shape
    ]
    if tables:
        # Centred or scaled input keeps each column, up to an offset and a factor.
        table, rows = ((each - each.mean(axis=0)).T for each in tables[0])
        return bool(cosines(table, rows).diagonal().min() > 1 - 1e-9) and not find.follows_k
    is_claimed = find.claim in ("within_scatter", "between_scatter")
    return not is_claimed and any(alike(value, np.asarray(each), 1e-6) for each in _statistics(data))


def _is_a_count_or_labels(find: Find) -> bool:
    value = find.value
    if find.raw.dtype.kind == "U":
        return True
    is_whole = value.ndim < 2 and bool((value == value.round()).all() and (np.abs(value) <= ROWS).all())
    is_fixed = np.array_equal(np.sort(value, None), np.sort(find.views.get("doubled", value), None))
    return is_whole and is_fixed and (find.raw.dtype.kind != "f" or (bool(value.any()) and not find.claim))


def _role_on_new_rows(find: Find) -> Role:
    axes, use = find.axes, names.use_named(find.name)
    rows = axes.index("m") if "m" in axes else axes.index("z")
    other = axes[1 - rows] if len(axes) == 2 else ""
    if "z" in axes:
        return Role("reconstruction", rows) if other == "d" else Role()
    if (
        not other
        and use == "predictions"
        and (find.raw.dtype.kind == "U" or alike(find.value.round(), find.value))
    ):
        return Role("predictions")
    if other == "c" and use == "probabilities":
        return Role("probabilities", rows)
    if not other and find.name == "predict" and not (_is_affine(find, rows) or _may_be_chances(find.value)):
        return Role(claimed="predictions")
    if other == "d" and (use == "inverse" or (find.follows_columns(1 - rows) and _is_reduced(find, rows))):
        return Role("round_trip", rows) if find.data.class_count == 1 else Role()
    has_components = other in ("k", "r") or (not other and find.call == "fit")
    is_promised = find.promise == "scores" and other == "k"
    is_projection = use == "scores" or (
        not use and has_components and (is_promised or _is_affine(find, rows))
    )
    return Role("new_scores", rows) if is_projection and len(axes) <= 2 else Role()


def _may_be_chances(value: Array) -> bool:
    return bool(((value >= 0) & (value <= 1)).all())


def _is_affine(find: Find, rows: int) -> bool:
    """Whether each of its rows is the same linear function of the data's row, plus a constant."""
    data = find.data.X if "n" in find.axes else find.data.new
    inputs, value = np.c_[data, np.ones(len(data))], np.moveaxis(find.value, rows, 0)
    return bool(np.isfinite(value).all()) and alike(
        inputs @ np.linalg.lstsq(inputs, value, rcond=None)[0], value
    )


def _role_on_samples(find: Find) -> Role:
    axes = find.axes
    rows, other = axes.index("n"), axes.replace("n", "", 1)
    if len(other) > 1 or other == "n":
        return Role()
    if not other:
        is_offered = find.claim == "scores" or (find.call == "fit" and _is_affine(find, rows))
        return Role("scores", rows) if is_offered else Role()
    if other == "d" and (find.follows_columns(1 - rows) or find.follows_k):
        is_reconstruction = (
            _is_reduced(find, rows) and find.data.class_count == 1 and "resid" not in find.name.lower()
        )
        return Role("round_trip", rows) if is_reconstruction else Role()
    is_offered = find.call == "fit" or find.claim == "scores" or names.use_named(find.name) == "scores"
    return Role("scores", rows) if is_offered or (other != "c" and _is_affine(find, rows)) else Role()


def _is_reduced(find: Find, rows: int) -> bool:
    """Whether its rows have lost more than the one dimension that centring each of them would take."""
    rank = _rank(find.value - find.value.mean(axis=rows, keepdims=True))
    return find.follows_k or 0 < rank < COLUMNS - 1


def _rank(matrix: Array) -> int:
    matrix = np.nan_to_num(matrix)
    return int(np.linalg.matrix_rank(matrix, 1e-6 * np.abs(matrix).max()))


def _square(find: Find) -> Role:
    value, supervised = find.value, find.data.class_count > 1
    if not find.call and find.views.get("wide", value).shape == (FEW_ROWS, FEW_ROWS):
        return Role()  # On wide data, it holds the products of the rows.
    if supervised and find.claim in ("within_scatter", "between_scatter") and find.degree >= 0:
        return Role(find.claim)
    if not supervised and find.claim == "covariance":
        return Role("covariance")
    is_surely_symmetric = alike(value.T, value, 1e-6) and names.is_only_a_letter(find.name)
    if alike(value.T, value, 0.3) and (find.claim != "directions" or is_surely_symmetric):
        if not supervised:
            return (
                Role("covariance")
                if find.degree == 2 or alike(value.diagonal(), np.ones(COLUMNS), 0.05)
                else Role()
            )
        if find.degree == 2 and find.ignores("first moved"):
            return Role("within_scatter")
        is_low = _rank(value) < find.data.class_count
        return Role("between_scatter") if find.degree == 2 and is_low else Role()
    in_columns, in_rows = find.follows_columns(0), find.follows_columns(1)
    is_a_basis = not supervised and alike(value @ value.T, np.eye(COLUMNS), 1e-3)
    if is_a_basis or find.call == "fit" or find.claim == "directions":
        return Role(_directions(find), 0 if in_rows > in_columns else 1)
    return Role()


def _feature_vector(find: Find) -> Role | None:
    """A mean or a single direction. None for what may be a full spectrum."""
    if find.claim == "mean" or _follows_shift(find):
        share = find.share_of_shift("first moved")
        return Role(CLASS_MEAN if share > 0.75 or share < 0.1 else "mean")
    if find.follows_columns(0) and find.claim not in SPECTRA_BY_CLAIM:
        is_a_spread = (find.value > 0).all() and find.degree > 0
        return Role() if is_a_spread else Role(_directions(find), None)
    is_single = (
        find.data.class_count == 2 and find.claim not in SPECTRA_BY_CLAIM and not find.ignores("reordered")
    )
    return Role("scalings", None) if is_single else None


def _spectrum(find: Find) -> Role:
    whole = find.views.get("most", find.value)
    whole = np.atleast_1d(whole.diagonal() if whole.ndim == 2 else whole)
    output, claimed = _spectrum_by_response(find, whole), SPECTRA_BY_CLAIM.get(find.claim, ())
    if not output and claimed:
        return Role(claimed[0] if find.claim != "variances" or find.data.class_count == 1 else claimed[1])
    return Role(output, claimed=claimed[0] if claimed and output not in claimed else "")


def _spectrum_by_response(find: Find, whole: Array) -> str:
    supervised, grows = find.data.class_count > 1, find.growth("repeated")
    if find.degree == 0:
        for total, kind in ((1, "ratio"), (100, "percent")):
            if abs(whole.sum() / total - 1) < 1e-4 and (len(whole) > 1 or find.claim != "cumulative"):
                return f"explained_variance_{kind}"
            if abs(whole[-1] / total - 1) < 1e-4 and (np.diff(whole) >= -1e-6).all():
                return f"cumulative_{kind}"
        if find.claim in ("ratio", "cumulative"):
            return SPECTRA_BY_CLAIM[find.claim][bool(whole.max() > 5)]
        # Shares that miss their sum are still shares. Eigenvalues without a unit add up to far more.
        if not find.claim and "expl" in find.name.lower() and abs(whole.sum() - 1) < 0.5:
            return "explained_variance_ratio"
    is_offered = find.claim == "variances" or find.call == "fit" or "eig" in find.name.lower()
    if supervised:
        return "eigenvalues" if find.degree == 0 and is_offered else ""
    if find.degree == 1 or (find.degree == 0 and 0.4 < grows < 0.6):
        return "singular_values" if grows > 0.25 else "standard_deviations"
    # The variances of standardised columns have no unit, and add up to the number of columns.
    if find.degree == 0 and abs(np.sum(whole**2) / COLUMNS - 1) < 0.05:
        return "standard_deviations"
    is_standardised = find.degree == 0 and (is_offered or abs(whole.sum() / COLUMNS - 1) < 0.05)
    return "explained_variance" if find.degree == 2 or is_standardised else ""
