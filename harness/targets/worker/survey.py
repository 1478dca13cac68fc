"""Makes the calls of a trial reading, and collects every array that they leave within reach."""

from __future__ import annotations

import contextlib
import functools
import inspect
import io
import numbers
import os
import random
import re
import sys
import warnings
from typing import Any, Iterator, Mapping, NamedTuple, Sequence

import numpy as np

from .execution import Implementation, attribute, problem
from .outline import is_quiet, methods_of, returned_names
from .source import evaluate, names_of
from .values import as_array, snapshot

MOST_ENTRIES, MOST_ITEMS, MOST_DEPTH = 100_000, 16, 3
FORBIDDEN = re.compile(
    r"os\.(remove|rename|mkdir|rmdir|system|truncate|exec|fork|posix_spawn)|subprocess\.|socket\.|shutil\."
    r"|builtins\.input|webbrowser\."
)
_guarded: list[bool] = []


def survey(implementation: Implementation, request: dict[str, Any]) -> dict[str, Any]:
    """Each array as its source, its name and its value, beside the problems and the fitted object's
    methods.
    """
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()), _seeded():
        warnings.simplefilter("ignore")
        return _Survey(implementation, request).reply()


@contextlib.contextmanager
def _seeded() -> Iterator[None]:
    """Lets code that starts from random numbers answer alike on each call."""
    states = random.getstate(), np.random.get_state()
    random.seed(0)
    np.random.seed(0)
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])


def _refuse_side_effects(event: str, arguments: Any) -> None:
    if _guarded and (
        FORBIDDEN.match(event) or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
    ):
        raise PermissionError("subspec does not let a call write, wait or connect while it looks for outputs")


@functools.lru_cache(maxsize=None)
def _install_guard() -> None:
    sys.addaudithook(_refuse_side_effects)


@contextlib.contextmanager
def _guard() -> Iterator[None]:
    """Stops what a look at the source has missed."""
    _install_guard()
    _guarded.append(True)
    try:
        yield
    finally:
        _guarded.pop()


class _Survey:
    def __init__(self, implementation: Implementation, request: dict[str, Any]):
        self.target, self.request = implementation.target, request
        self.objects: dict[str, Any] = {"settings": implementation.settings}
        self.found: list[tuple[str, str, str, Any]] = []
        self.problems: dict[str, list[str]] = {}

    def value(self, source: str) -> Any:
        inputs = {name: value for name, value in self.request["inputs"].items() if name in names_of(source)}
        copies = {name: np.array(v) if isinstance(v, np.ndarray) else v for name, v in inputs.items()}
        return evaluate(source, self.target, {**copies, **self.objects})

    def reply(self) -> dict[str, Any]:
        model, fit = self.request["model"], self.request["fit"]
        try:
            if model:
                self.objects["model"] = self.value(model)
            with _guard() if self.request["is_guess"] else contextlib.nullcontext():
                self.objects["result"] = self.value(fit) if fit else None
        except (Exception, SystemExit) as error:
            return {"found": [], "problems": {"fit": problem(error)}}
        owner, result = "model" if model else "result", self.objects["result"]
        if model and isinstance(result, type(self.objects["model"])):
            self.objects["model"], result = result, None
        self.collect("result", self.name_of(fit), result, "fit", self.item_names(fit))
        self.collect("model", "", self.objects.get("model"), "")
        for call in self.request["calls"]:
            try:
                with contextlib.nullcontext() if call in self.request["named"] else _guard():
                    self.collect(call, self.name_of(call), self.value(call), call, self.item_names(call))
            except (Exception, SystemExit) as error:
                self.problems[call] = problem(error)
        keys = list(map(str, result)) if isinstance(result, Mapping) else None
        fitted = self.objects[owner]
        methods = methods_of(type(fitted)) if self.request["methods"] and _is_record(fitted) else {}
        return {
            "found": self.found,
            "problems": self.problems,
            "methods": methods,
            "owner": owner,
            "keys": keys,
            "members": object.__dir__(fitted) if methods else [],
        }

    def name_of(self, call: str) -> str:
        method = re.search(r"(?:model|result)\.(\w+)\(", call)
        return method[1] if method else ""

    def item_names(self, call: str) -> list[str]:
        owner = self.objects.get("model", self.objects["result"])
        return _returned_names(getattr(type(owner), self.name_of(call) or "__call__", None)) or (
            [] if "model" in self.objects or not call.startswith("target") else returned_names(self.target)
        )

    def collect(
        self, source: str, name: str, value: Any, call: str, items: Sequence[str] = (), depth: int = 0
    ) -> None:
        """Notes the value if it is an array, and else each array inside it."""
        if value is None or isinstance(value, (str, bool)) or depth > MOST_DEPTH:
            return
        is_sequence = isinstance(value, tuple) or (isinstance(value, list) and len(value) == len(items) > 0)
        array = None if is_sequence else _as_numbers(value)
        if array is not None:
            is_plain = type(value) is np.ndarray or hasattr(value, "detach") or not array.ndim
            self.found.append((source if is_plain else f"np.asarray({source})", name, call, array))
        else:
            for inner, inner_name, item in _parts(source, name, value, items):
                if isinstance(item, _Raised):
                    self.problems[inner] = problem(item.error)
                else:
                    self.collect(inner, inner_name, item, call, depth=depth + 1)


_returned_names = functools.lru_cache(maxsize=None)(returned_names)


class _Raised(NamedTuple):
    """Stands for a property that has a slip inside it."""

    error: Exception


def _as_numbers(value: Any) -> Any:
    if not (hasattr(value, "shape") or isinstance(value, (list, numbers.Number))):
        return None
    try:
        if as_array(value).dtype.kind == "O":  # A list of None would be sent as text.
            return None
        array = snapshot(value, MOST_ENTRIES)
    except Exception:
        return None
    is_text = array.dtype.kind == "U" and all(str(entry).isalnum() for entry in array.flat)
    return array if array.size and (array.dtype.kind != "U" or is_text) else None


def _is_record(value: Any) -> bool:
    """Whether it is an object whose attributes may be results."""
    is_code = inspect.isclass(value) or inspect.isroutine(value) or inspect.ismodule(value)
    has_fields = hasattr(value, "__dict__") or hasattr(value, "__slots__")
    return has_fields and not is_code and not hasattr(value, "__array__")


def _parts(source: str, name: str, value: Any, items: Sequence[str]) -> Iterator[tuple[str, str, Any]]:
    """The source, the name and the value of each thing inside a container or an object."""
    if hasattr(value, "_fields"):
        yield from ((f"{source}.{field}", field, item) for field, item in zip(value._fields, value))
    elif isinstance(value, dict) and all(isinstance(key, str) and len(key) != 1 for key in value):
        yield from ((f"{source}[{key!r}]", key, item) for key, item in value.items())
    elif isinstance(value, dict):
        yield from _parts_by_key(source, name, value)
    elif (
        isinstance(value, list) and value and all(isinstance(p, (tuple, list)) and len(p) == 2 for p in value)
    ):
        for place in (0, 1):
            yield f"[pair[{place}] for pair in {source}]", name, [pair[place] for pair in value]
    elif isinstance(value, (tuple, list)) and len(value) <= MOST_ITEMS:
        names = items if len(items) == len(value) else [""] * len(value)
        yield from ((f"{source}[{place}]", names[place], item) for place, item in enumerate(value))
    elif _is_record(value):
        yield from _attributes(source, value)


def _parts_by_key(source: str, name: str, value: dict[Any, Any]) -> Iterator[tuple[str, str, Any]]:
    """A dict with a short name for each array, or else with an entry for each class."""
    if all(isinstance(key, str) for key in value) and not {"a", "b"} <= set(value):
        yield from ((f"{source}[{key!r}]", key, item) for key, item in value.items())
    elif len({type(key) for key in value}) == 1:
        with contextlib.suppress(TypeError):
            yield f"[{source}[label] for label in sorted({source})]", name, [value[k] for k in sorted(value)]


def _attributes(source: str, value: Any) -> Iterator[tuple[str, str, Any]]:
    names = object.__dir__(value)
    with contextlib.suppress(Exception):  # A class's own __dir__ lists more, but may raise.
        names = dir(value)
    for name in sorted(names):
        member = inspect.getattr_static(value, name, None)
        getter = getattr(member, "fget", None) or getattr(member, "func", None)
        if name.startswith("_") or (getter and not is_quiet(getter, type(value), name)):
            continue
        try:
            with _guard() if getter else contextlib.nullcontext():
                item = attribute(value, name)
        except (AttributeError, NameError) as error:
            item = _Raised(error)
        except Exception:
            continue  # A property may decline in this way.
        yield f"{source}.{name}", name, item
