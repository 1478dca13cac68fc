"""Works out how to call Python code as its author wrote it, and where its outputs are.

The reading is fixed before the oracle is consulted, so it can never bend a fault into a pass.
"""

import difflib
import re
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

import numpy as np

from subspec.errors import UsageError
from subspec.properties.core.method import load_method
from subspec.targets.description import Description
from subspec.targets.discovery import names
from subspec.targets.discovery.outputs import bare
from subspec.targets.discovery.standard import (
    further_attributes,
    further_methods,
    is_documented_shape,
    standard_fitting,
)
from subspec.targets.discovery.surveying import Surveyor
from subspec.targets.python import LiveTarget, PythonTarget
from subspec.targets.reading import Reading
from subspec.targets.spec import TargetSpec
from subspec.targets.target import Target

DISCOVERABLE = ("pca", "lda")
NO_IMPLEMENTATION = r"plot|test|demo|main|show|visual|draw|sklearn|compar|load|save|result|config|error"


@contextmanager
def opened(spec: TargetSpec, timeout: float) -> Iterator[tuple[TargetSpec, Target]]:
    """The running target, and its spec with the reading."""
    with ExitStack() as stack:
        name = spec.reading.given.get("name")
        target = stack.enter_context(closing((_member(spec, name) if name else spec).open(timeout)))
        if not isinstance(target, PythonTarget | LiveTarget):
            if spec.reading.parts:
                raise UsageError("--read is for Python code. A process names its outputs itself")
            yield spec, target
            return
        if not name and (name := _implementation_in(spec, target.description)):
            target.close()
            target = stack.enter_context(closing(_member(spec, name).open(timeout)))
        assert isinstance(target, PythonTarget | LiveTarget)
        with np.errstate(all="ignore"):
            spec = _with_reading(_member(spec, name) if name else spec, target, timeout)
        yield (
            replace(spec, reading=replace(spec.reading, parts={"name": name, **spec.reading.parts}))
            if name
            else spec,
            target,
        )


def _member(spec: TargetSpec, name: str) -> TargetSpec:
    target = f"{spec.target}:{name}" if isinstance(spec.target, str) else getattr(spec.target, name)
    return replace(spec, target=target, label=spec.name)


def _implementation_in(spec: TargetSpec, module: Description) -> str | None:
    """The name of the PCA or LDA in a module that is not to be judged as formulas."""
    if module.kind != "module" or (spec.method or module.method) not in (None, *DISCOVERABLE):
        return None
    formulas = [output.member or "" for output in load_method("formulas").outputs.values()]
    if not spec.method and module.members.keys() & formulas:
        return None
    public = [n for n in module.members if n[0] != "_" and not re.search(NO_IMPLEMENTATION, n.lower())]
    fitting = [n for n in public if names.method_named(n) in ([spec.method] if spec.method else DISCOVERABLE)]
    # What is nearly a formula's name is more likely a slip.
    public = [name for name in public if not difflib.get_close_matches(name, formulas, cutoff=0.85)]
    called = {callee for name in fitting or public for callee in module.calls.get(name, ()) if callee != name}
    outermost = [name for name in fitting or public if name not in called]
    plain = [name for name in fitting if re.fullmatch(r"(my )?(pca|lda)", names.words(name))]
    classes = [name for name in outermost if name in module.classes]
    found = next((each for each in (plain, classes, outermost) if len(each) == 1), outermost)
    if len(found) > 1:
        commands = "".join(f"\n  subspec check {spec.target}:{name}" for name in found)
        raise UsageError(f"{spec.name} defines no formula, and several things that may be meant:{commands}")
    return found[0] if found else None


def likely_methods(spec: TargetSpec, description: Description) -> list[str]:
    """The methods that the target may be, likeliest first."""
    if chosen := spec.method or description.method:
        return [chosen]
    named = names.method_named(description.name)
    if named == "pca":
        return ["pca"]
    required = [name for name, is_required in description.members.get("", {}).items() if is_required]
    if description.needs_labels or "y" in map(names.parameter_named, required[1:]):
        return ["lda"] if named else ["lda", "pca"]
    return ["lda", "pca"] if named else ["pca", "lda"]


def _with_reading(spec: TargetSpec, target: PythonTarget | LiveTarget, timeout: float) -> TargetSpec:
    description, methods = target.description, likely_methods(spec, target.description)
    is_settled = spec.pinned.outputs or spec.adapter or not (description.is_open or spec.reading.parts)
    if is_settled or description.kind == "module" or methods[0] not in DISCOVERABLE:
        return spec
    surveyor, errors = Surveyor(target, max(timeout, description.timeout)), []
    for method in map(load_method, methods):
        spec.reading.require_valid(method)
        has_own_calls = {"model", "fit"} & spec.reading.given.keys()
        standard = None if has_own_calls else standard_fitting(description, method, spec)
        survey = standard and surveyor.survey(standard)
        is_documented = bool(standard and survey and is_documented_shape(survey, standard, method))
        further = further_attributes(survey, method) if survey and standard and standard.model else []
        has_more = any(find.claim for find in further) or bool(
            survey and standard and standard.model and further_methods(survey, method)
        )
        if is_documented and not spec.reading.parts and not has_more:
            return replace(
                spec, method=method.name, reading=Reading(unjudged=[bare(f.source) for f in further])
            )
        from subspec.targets.discovery.reader import NoCallRuns, Reader  # Most runs never need it.

        reader = Reader(spec, description, method, surveyor)
        try:
            reading = (
                reader.beside(standard) if standard and is_documented and standard.model else reader.reading()
            )
            return replace(spec, method=method.name, reading=reading)
        except NoCallRuns as error:
            errors.append(error)
            if standard and survey and (standard.model or survey.problems or survey.keys is not None):
                # It may yet answer other cases in a documented shape.
                return replace(spec, method=method.name, reading=replace(spec.reading, advice=str(error)))
    raise errors[0]
