"""Recognises the documented shapes, which need no reading, and what a target has beside them."""

from collections.abc import Mapping

from subspec.errors import UsageError
from subspec.properties.core.method import Method
from subspec.targets.binding import standard_binding
from subspec.targets.description import Description
from subspec.targets.discovery import names
from subspec.targets.discovery.calls import Form, Signature
from subspec.targets.discovery.outputs import DIRECTIONS, Choice, bare
from subspec.targets.discovery.surveying import Find, Fitting, Survey
from subspec.targets.spec import TargetSpec
from subspec.targets.worker.script import Construction

CONTRACT = {"components_", "explained_variance_", "explained_variance_ratio_", "singular_values_"}
"""Code with all of scikit-learn's attributes means to have its orientation too."""


def standard_fitting(description: Description, method: Method, spec: TargetSpec) -> Fitting | None:
    """The calls of the documented shapes, or None if the target cannot be called so."""
    settings = spec.settings
    try:
        binding = standard_binding(description, method, settings)
    except UsageError:
        return None
    takes_two = {**description.conventions, **spec.declared}.get("classes") == "two"
    form = Form(labels="from-0", class_count=2 if takes_two else 5) if method.supervised else Form()
    given = [f"{name}=settings[{name!r}]" for name in settings]
    if not isinstance(binding.construction, Construction):
        inputs = [
            f"{key}={value}" for key, value in binding.fits["fit"].keywords if value in ("y", "k", "new", "Z")
        ]
        return Fitting("", f"target({', '.join(['X', *inputs, *given])})", form)
    if binding.construction.start != "keywords":
        return None
    count = [f"{binding.construction.k}=k"] if binding.construction.k else []
    fit = f"model.{next(iter(binding.fits))}({'X, y' if method.supervised else 'X'})"
    return Fitting(f"target({', '.join([*count, *given])})", fit, form)


def is_documented_shape(survey: Survey, fitting: Fitting, method: Method) -> bool:
    """Whether one call shows that the target means to have a documented shape. It is then held to that."""
    if problem := survey.problems.get("fit"):
        return problem.fatal or problem.kind == "refused"
    arrays = {find.name: find for find in survey.finds if find.value.ndim}
    directions = next((find for name, find in arrays.items() if name.rstrip("_") in DIRECTIONS), None)
    if not fitting.model:
        is_by_name = (
            survey.keys is not None and {key.rstrip("_") for key in survey.keys} <= method.outputs.keys()
        )
        return is_by_name and not (directions and _is_transposed(directions))
    if not directions or f"model.{directions.name}" not in _attributes(method):
        return False
    return arrays.keys() >= CONTRACT or not _is_transposed(directions)


def further_attributes(survey: Survey, method: Method) -> list[Find]:
    """The arrays that an estimator keeps beside the documented ones."""
    return [
        f for f in survey.finds if f.value.ndim and not f.call and bare(f.source) not in _attributes(method)
    ]


def further_methods(survey: Survey, method: Method) -> dict[str, Signature]:
    """The methods beside the documented ones whose names promise an output."""
    documented = {output.member for output in method.outputs.values()}

    def promises(name: str, signature: Signature) -> bool:
        is_a_getter = not any(each.required for each in signature.parameters)
        return bool(names.use_named(name) or (is_a_getter and names.array_named(name)))

    return {
        name: each for name, each in survey.methods.items() if name not in documented and promises(name, each)
    }


def _attributes(method: Method) -> dict[str, str]:
    """The output of each documented attribute, by its source."""
    return {f"model.{o.member}": o.name for o in method.outputs.values() if o.member and o.arguments is None}


def _is_transposed(directions: Find) -> bool:
    return (
        directions.axes.startswith("d") == directions.name.startswith("components")
        and directions.axes != "dd"
    )


def without_what_is_standard(parts: Mapping[str, str], choice: Choice, method: Method) -> dict[str, str]:
    """The parts that a scikit-learn-shaped target needs beside that shape's own.

    A documented attribute is judged as its own output, whatever it holds.
    """
    attributes = _attributes(method)
    defined = {attributes.get(bare(find.source)) for find in choice.finds}
    calls = {
        o.name: f"model.{o.member}({', '.join(map(str, o.arguments))})"
        for o in method.outputs.values()
        if o.arguments
    }

    def is_needed(key: str, source: str) -> bool:
        if key in ("model", "fit", "fit_scores") or bare(source) in (calls.get(key), *attributes):
            return False
        found = bare(choice.chosen[key].find.source) if key in choice.chosen else ""
        return attributes[found] == key if found in attributes else key not in defined

    return {key: source for key, source in parts.items() if is_needed(key, source)}
