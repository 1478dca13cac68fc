"""The ways in which a target might be called, likeliest first."""

import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from subspec.targets.discovery import names


class Parameter(NamedTuple):
    name: str
    required: bool
    by_keyword: bool
    default: str
    """The name of its default's type."""

    @property
    def may_count(self) -> bool:
        return self.default in OVERRIDDEN_DEFAULTS["k"]


class Signature(NamedTuple):
    parameters: list[Parameter]
    is_quiet: bool
    """Whether nothing in it seems to write, plot or wait."""


class ArrayType(NamedTuple):
    """Source that turns the data, and the labels, into what a target takes."""

    data: str
    labels: str = "y"


ARRAY_TYPES = (
    ArrayType("{}"),
    ArrayType("np.asmatrix({})"),
    ArrayType("{}", "y.reshape(-1, 1)"),
    ArrayType("{}.tolist()", "y.tolist()"),
    ArrayType("torch.from_numpy({}).double()", "torch.from_numpy(y)"),
    ArrayType("torch.from_numpy({}).float()", "torch.from_numpy(y)"),
    ArrayType("pd.DataFrame({})", "pd.Series(y)"),
)
SIZES = {
    "classes": "len(set(y))",
    "features": "X.shape[1]",
    "samples": "len(X)",
    "no labels": "np.zeros(len(X))",
}
OVERRIDDEN_DEFAULTS = {"k": ("int", "NoneType"), "classes": ("int",), "X": ("NoneType",), "y": ("NoneType",)}
"""For each role, the types of default that do not stop it from being given."""
MOST_UNKNOWN = 3

Roles = Mapping[str, str]
"""What each parameter is given: X, y, k, a size, or one class's rows."""


@dataclass(frozen=True)
class Call:
    callee: str
    parameters: Sequence[Parameter]
    roles: Roles

    def source(self, values: Mapping[str, str], settings: Collection[str] = ()) -> str:
        """Required arguments go by position, as long as none is left out before them."""
        arguments, in_order = [], True
        for each in self.parameters:
            role = self.roles.get(each.name)
            value = f"settings[{each.name!r}]" if each.name in settings else role and values[role]
            in_order = (
                in_order and bool(value) and not each.by_keyword and (each.required or role in ("X", "y"))
            )
            if value:
                arguments.append(value if in_order else f"{each.name}={value}")
        return f"{self.callee}({', '.join(arguments)})"


@dataclass(frozen=True)
class Plan:
    """One way to make a fitted model, or a result."""

    model: Call | None
    fits: Sequence[Call]
    is_guess: bool = False
    """Whether nothing but a trial says that these methods fit."""

    @property
    def roles(self) -> set[str]:
        return {role for call in (self.model, *self.fits) if call for role in call.roles.values()}

    def guessed(self, role: str) -> list[str]:
        """The parameters that have this role though their names do not suggest it."""
        given = (pair for call in (self.model, *self.fits) if call for pair in call.roles.items())
        return [name for name, own in given if own == role != names.parameter_named(name)]


@dataclass(frozen=True)
class Form:
    """The form in which a target takes its data."""

    array_type: ArrayType = ARRAY_TYPES[0]
    in_columns: bool = False
    labels: str = "any"
    class_count: int = 1
    k: str = "k"
    """The source of the number of components."""

    def data(self, name: str) -> str:
        return self.array_type.data.format(f"{name}.T" if self.in_columns else name)

    def with_a_spare_column(self) -> "Form":
        """The form whose data has a last column of zeros."""
        wider = "np.r_[{0}, 0 * {0}[:1]]" if self.in_columns else "np.c_[{0}, 0 * {0}[:, 0]]"
        return replace(self, array_type=self.array_type._replace(data=self.array_type.data.format(wider)))

    @property
    def values(self) -> dict[str, str]:
        """The source of what each role is given."""
        groups = {"first": self.data("X[y == 0]"), "second": self.data("X[y == 1]")}
        inputs = {
            "X": self.data("X"),
            "y": self.array_type.labels,
            "k": self.k,
            "new": self.data("new"),
            "Xy": self.data("np.c_[X, y]"),
        }
        return inputs | groups | SIZES


def _may_be_data(parameter: Parameter) -> bool:
    return parameter.required and names.parameter_named(parameter.name) in ("X", "")


def assignments(
    parameters: Sequence[Parameter], supervised: bool, settings: Collection[str]
) -> Iterator[dict[str, str]]:
    """Each way to give roles to the parameters. Those whose names say nothing take the free roles in turn."""
    roles: dict[str, str] = {}
    open_ones = [each for each in parameters if each.name not in settings]
    groups = [
        each.name for each in open_ones if each.required and names.parameter_named(each.name) == "group"
    ]
    if supervised and len(groups) == 2:
        roles = dict(zip(groups, ("first", "second"), strict=True))
    for each in open_ones:
        role = names.parameter_named(each.name)
        is_wanted = each.required or each.default in OVERRIDDEN_DEFAULTS.get(role, ())
        is_offered = role != "group" and (supervised or role not in ("y", "classes"))
        has_data = "X" in roles.values() or any(_may_be_data(other) for other in open_ones)
        if (
            role == "new"
            and has_data
            and (each.required or each.name == "new")
            and "new" not in roles.values()
        ):
            roles[each.name] = "new"
        elif role == "new":
            continue
        elif role and is_wanted and is_offered and role not in roles.values():
            roles[each.name] = role
    if not supervised and "X" in roles.values():
        unused = [
            each.name for each in open_ones if each.required and names.parameter_named(each.name) == "y"
        ]
        roles |= dict.fromkeys(unused, "no labels")
    unknown = [each.name for each in open_ones if each.required and each.name not in roles]
    free = [role for role in ("X", "y", "k") if role not in roles.values() and (supervised or role != "y")]
    # A matrix for each class comes first: such code often runs on X and y too, and gives nonsense.
    if supervised and len(unknown) == 2 and {"X", "y"} <= {*free}:
        yield roles | dict(zip(unknown, ("first", "second"), strict=True))
    if len(unknown) <= MOST_UNKNOWN:
        for chosen in itertools.permutations(free, len(unknown)):
            yield roles | dict(zip(unknown, chosen, strict=True))


def plans(
    own: Signature, methods: Mapping[str, Signature] | None, supervised: bool, settings: Collection[str]
) -> Iterator[Plan]:
    """The plans that pass the data, and the labels if there are any. `methods` is None for a function."""

    def calls(callee: str, signature: Signature) -> list[Call]:
        found = assignments(signature.parameters, supervised, settings)
        return [Call(callee, signature.parameters, roles) for roles in found]

    if methods is None:
        found = [Plan(None, [call]) for call in calls("target", own)]
    else:
        fits = {name: calls(f"model.{name}", each) for name, each in methods.items() if _may_fit(name, each)}
        found = [plan for model in calls("target", own) for plan in _with_fits(model, fits)]
        # Such a fit may only mention a file that it is not asked to use. It is tried last, and guarded.
        loud = [name for name in ("train", "learn") if name in methods and name not in fits]
        for model, name in itertools.product(calls("target", own), loud):
            found += [Plan(model, [call], is_guess=True) for call in calls(f"model.{name}", methods[name])]
    complete = [plan for plan in found if plan.roles >= {"first", "second"} or plan.roles >= {"X", "y"}]
    with_data = [plan for plan in found if "X" in plan.roles]
    return iter(with_data if not supervised else complete or map(_with_labels_in_last_column, with_data))


def _may_fit(name: str, signature: Signature) -> bool:
    return name in ("fit", "fit_transform") or (
        signature.is_quiet and names.use_named(name) in ("", "scores")
    )


def _with_fits(model: Call, fits: Mapping[str, list[Call]]) -> Iterator[Plan]:
    """A fit with a known name stands alone: if it raises, no other method takes its place."""
    has_data = bool({"X", "first"} & {*model.roles.values()})
    ranked = sorted(fits, key=names.fit_rank)
    named = [name for name in ranked[:1] if names.fit_rank(name) <= names.FITS.index("fit_transform")]
    if has_data and not named:
        yield Plan(model, [])
    for name in named or ranked:
        yield from (Plan(model, [call], is_guess=not named) for call in fits[name])
    steps = [calls[0] for calls in fits.values() if calls and not calls[0].roles.keys() - _counts(calls[0])]
    if has_data and not named and len(steps) > 1:
        yield Plan(model, steps, is_guess=True)


def _counts(call: Call) -> set[str]:
    return {name for name, role in call.roles.items() if role == "k"}


def _replaced(plan: Plan, old: Call, roles: Roles) -> Plan:
    model, *fits = (
        Call(old.callee, old.parameters, roles) if c is old else c for c in (plan.model, *plan.fits)
    )
    return Plan(model, [fit for fit in fits if fit], plan.is_guess)


def with_a_matrix_for_each_class(plan: Plan) -> Plan | None:
    """The plan that gives the rows of two classes to the parameters that had the data and the labels."""
    for call in filter(None, (plan.model, *plan.fits)):
        if {"X", "y"} <= {*call.roles.values()}:
            groups = {"X": "first", "y": "second"}
            return _replaced(plan, call, {name: groups.get(role, role) for name, role in call.roles.items()})
    return None


def _with_labels_in_last_column(plan: Plan) -> Plan:
    call = next(call for call in (*plan.fits, plan.model) if call and "X" in call.roles.values())
    return _replaced(plan, call, {name: "Xy" if role == "X" else role for name, role in call.roles.items()})


def with_a_count(plan: Plan, settings: Collection[str]) -> Iterator[Plan]:
    """The plan with k given to each optional parameter that might be it."""
    for call in filter(None, (plan.model, *plan.fits)):
        for each in call.parameters:
            # A default such as n_components=0.95 is a share of the variance, beside which a count may work.
            is_a_share = each.default == "float" and names.parameter_named(each.name) == "k"
            if (each.may_count or is_a_share) and each.name not in (*call.roles, *settings):
                yield _replaced(plan, call, {**call.roles, each.name: "k"})
