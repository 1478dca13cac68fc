"""Runs scripts of steps on a Python implementation. It knows no method.

This file stands alone: any Python from 3.8 with NumPy can run it, so it imports nothing of subspec's.
"""

from __future__ import annotations

import copy
import importlib
import importlib.util
import inspect
import json
import os
import struct
import sys
import traceback
import warnings
from typing import IO, Any

import numpy as np

HEADER = struct.Struct("<8sQQ")
MAGIC = b"subspec1"
COUNT_NAMES = ("n_components", "k")


def pack(message: Any) -> list[Any]:
    """A frame: a header, JSON, then the raw bytes of each array."""
    buffers: list[Any] = []
    size = 0

    def place(array: Any) -> Any:
        nonlocal size
        array = np.asarray(array, order="C")
        start, padding = size, -array.nbytes % 16
        buffers.extend([array.reshape(-1).view(np.uint8).data, bytes(padding)])
        size += array.nbytes + padding
        return {"$array": [array.dtype.str, array.shape, start]}

    text = json.dumps(message, default=place).encode()
    return [HEADER.pack(MAGIC, len(text), size), text, *buffers]


def unpack(stream: IO[bytes]) -> Any:
    """None at the end of the stream."""
    header = stream.read(HEADER.size)
    if len(header) < HEADER.size:
        return None
    magic, length, size = HEADER.unpack(header)
    if magic != MAGIC:
        raise ValueError(f"it wrote {header!r}, which is no reply")
    text, data = stream.read(length), stream.read(size)
    if len(text) < length or len(data) < size:
        return None

    def take(item: dict[str, Any]) -> Any:
        return (
            np.ndarray(item["$array"][1], item["$array"][0], data, item["$array"][2])
            if "$array" in item
            else item
        )

    return json.loads(text, object_hook=take)


def load(target: str) -> Any:
    """`module`, `module:Name`, `file.py` or `file.py:Name`."""
    place, _, name = (
        target.rpartition(":") if ":" in target and not target.endswith(".py") else (target, "", "")
    )
    if place.endswith(".py"):
        folder, file = os.path.split(os.path.abspath(place))
        sys.path.insert(0, folder)
        specification: Any = importlib.util.spec_from_file_location(file[:-3], os.path.join(folder, file))
        found = importlib.util.module_from_spec(specification)
        sys.modules.setdefault(specification.name, found)
        specification.loader.exec_module(found)
    else:
        found = importlib.import_module(place)
    for part in filter(None, name.split(".")):
        if not hasattr(found, part):
            import difflib

            hint = "".join(
                f". Did you mean {near!r}?" for near in difflib.get_close_matches(part, dir(found), 1)
            )
            raise ImportError(f"{place} has no {part!r}{hint}")
        found = getattr(found, part)
    return found


def parameters(function: Any) -> dict[str, bool]:
    """Whether each parameter is required. `**` stands for any keyword."""
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):  # Compiled code may have no signature.
        return {"**": False}
    named = {p.name: p.default is p.empty for p in found if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}
    return {**named, "**": False} if any(p.kind is p.VAR_KEYWORD for p in found) else named


def problem(error: BaseException) -> list[str]:
    if isinstance(error, SystemExit):
        return ["crash", f"called sys.exit({error.code!r})"]
    names = [kind.__name__ for kind in type(error).__mro__]
    kinds = {"Refused": "refused", "NotImplementedError": "missing", "ImportError": "unusable"}
    frames = [
        frame for frame in traceback.walk_tb(error.__traceback__) if frame[0].f_globals is not globals()
    ]
    places = [(frame.f_code.co_filename, line) for frame, line in frames]
    places = [(file, line) for file, line in places if "numpy" not in file and not file.startswith("<")]
    where = f" ({os.path.basename(places[-1][0])}, line {places[-1][1]})" if places else ""
    kind = next((kinds[name] for name in names if name in kinds), "error")
    return [kind, f"{names[0]}: {str(error)[:500]}{where}"]


def snapshot(value: Any, limit: int) -> Any:
    array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
    if array.size > limit:
        raise ValueError(f"returned an array of shape {array.shape}, far more than the case asks for")
    if array.dtype.kind == "O":
        array = np.array(array.tolist())
    return array.astype(str) if array.dtype.kind not in "biufcU" else array.copy()


def same(first: Any, second: Any) -> bool:
    first = np.asarray(first.toarray() if hasattr(first, "toarray") else first)
    return first.shape == second.shape and bool(((first == second) | (second != second)).all())


def laid_out(array: Any, layout: str, writeable: bool) -> Any:
    if layout == "sparse" and array.ndim == 2:
        return importlib.import_module("scipy.sparse").csr_array(array)
    if layout == "strided":
        passed = np.zeros((*array.shape, 2), array.dtype)[..., 0]
        passed[...] = array
    else:
        passed = np.array(array, order="F" if layout == "F" else "C")
    passed.flags.writeable = writeable
    return passed


class Worker:
    def __init__(self, target: Any, settings: dict[str, Any]):
        self.target, self.settings = target, settings
        self.parameters = parameters(target) if callable(target) else {}
        self.ready = not inspect.isclass(target) and (
            hasattr(target, "fit") or hasattr(target, "fit_transform")
        )

    def describe(self) -> dict[str, Any]:
        target = self.target
        said = {key: getattr(target, f"subspec_{key}", None) for key in ("conventions", "method", "timeout")}
        said = {key: value for key, value in said.items() if value is not None}
        if inspect.ismodule(target):
            members = {name: parameters(v) for name, v in vars(target).items() if callable(v)}
            return {"kind": "module", "members": members, **said}
        if not self.ready and not callable(target):
            raise TypeError(f"it is a {type(target).__name__}, not an estimator, a function or a module")
        first = next(iter(self.parameters), "**")
        if not (self.ready or inspect.isclass(target) or first in (*COUNT_NAMES, "**")):
            return {"kind": "function", "members": {"": self.parameters}, **said}
        model = self.construct({"n_components": 1})
        names = [name for name in ("fit", "fit_transform", "partial_fit") if hasattr(model, name)]
        if not {"fit", "fit_transform"} & set(names):
            raise TypeError(f"{type(model).__name__} has neither fit nor fit_transform")
        return {
            "kind": "estimator",
            "members": {name: parameters(getattr(model, name)) for name in names},
            **said,
        }

    def construct(self, given: dict[str, Any]) -> Any:
        given = {**given, **self.settings}
        if not self.ready and self.parameters:
            if "k" in self.parameters and "n_components" not in self.parameters:
                given["k"] = given.pop("n_components")
            return self.target(**given)
        model = copy.deepcopy(self.target) if self.ready else self.target()
        for name, value in given.items():
            if hasattr(model, "set_params"):
                keys = [key for key in model.get_params() if key.endswith(f"__{name}")]
                model.set_params(**dict.fromkeys(keys or [name], value))
            elif hasattr(model, name):
                setattr(model, name, value)
            else:
                raise TypeError(f"{type(model).__name__} takes no {name}")
        return model

    def run(self, script: dict[str, Any]) -> dict[str, Any]:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return Run(self, script).reply()


class Run:
    """One script. A step constructs a `model`, `read`s from it or `call`s it, and may name an `output`."""

    def __init__(self, worker: Worker, script: dict[str, Any]):
        self.worker, self.script = worker, script
        self.models: dict[str, Any] = {"target": worker.target}
        self.outputs: dict[str, Any] = {}
        self.problems: dict[str, list[str]] = {}
        self.passed: list[tuple[str, str, Any, Any]] = []
        self.held: list[tuple[dict[str, Any], Any]] = []

    def reply(self) -> dict[str, Any]:
        for step in self.script["steps"]:
            try:
                self.take(step)
            except (Exception, SystemExit) as error:
                if step.get("aside") and not isinstance(error, SystemExit):
                    continue
                self.problems[step.get("output", "fit")] = problem(error)
                if step.get("fits") or "construct" in step:
                    break
        written = {name: call for name, call, passed, given in self.passed if not same(passed, given)}
        unstable = [step["output"] for step, value in self.held if self.changed(step, value)]
        return {"outputs": self.outputs, "problems": self.problems, "written": written, "unstable": unstable}

    def changed(self, step: dict[str, Any], value: Any) -> bool:
        before = self.outputs[step["output"]]
        try:
            now = getattr(self.models[step["model"]], step["read"]) if "read" in step else value
            return not (same(value, before) and (now is value or same(now, before)))
        except Exception:
            return True

    def argument(self, name: str, call: str) -> Any:
        inputs = self.script["inputs"]
        given = inputs[name] if name in inputs else self.outputs[name]
        if not isinstance(given, np.ndarray):
            return given
        layout = self.script["layout"]
        dense = layout == "sparse" and name not in ("X", "new")
        passed = laid_out(given, "C" if dense else layout, self.script["writeable"])
        if name == "X" and call in ("fit", "fit_transform"):
            passed = self.recycled(passed)
        self.passed.append((name, call or "the function", passed, given))
        return passed

    def recycled(self, data: Any) -> Any:
        """The array of the earlier fit, overwritten as a caller's loop would: a cache by identity then shows."""
        old = next((passed for name, _, passed, _ in self.passed if name == "earlier X"), None)
        if not (
            isinstance(old, np.ndarray)
            and old.flags.writeable
            and old.dtype == data.dtype
            and old.shape == data.shape
        ):
            return data
        self.passed = [entry for entry in self.passed if entry[2] is not old]
        old[...] = data
        return old

    def take(self, step: dict[str, Any]) -> None:
        if "construct" in step:
            self.models[step["model"]] = self.worker.construct(step["construct"])
            return
        model, member = self.models[step["model"]], step.get("read") or step["call"]
        value = getattr(model, member, None) if member else model
        if value is None:
            raise NotImplementedError(f"{member} is missing")
        if "call" in step:
            names = step["arguments"]
            if not all(name in self.script["inputs"] or name in self.outputs for name in names):
                return
            keywords = {key: self.argument(name, member) for key, name in step.get("keywords", {}).items()}
            settings = self.worker.settings if step["model"] == "target" else {}
            value = value(*[self.argument(name, member) for name in names], **keywords, **settings)
        if step.get("spread"):
            self.spread(value)
        elif step.get("aside"):
            return
        elif "output" in step:
            self.outputs[step["output"]] = snapshot(value, self.script["limit"])
            self.held.append((step, value))
        elif isinstance(value, type(model)):
            self.models[step["model"]] = value

    def spread(self, named: Any) -> None:
        if not hasattr(named, "items"):
            self.problems["fit"] = [
                "unusable",
                f"it returned a {type(named).__name__}, not a dict of outputs",
            ]
            return
        for name, value in named.items():
            if value is not None:
                self.outputs[str(name).rstrip("_")] = snapshot(value, self.script["limit"])


def main() -> None:
    # The protocol moves to private descriptors, out of reach of the target's print and input.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def send(message: Any) -> None:
        replies.writelines(pack(message))
        replies.flush()

    target, settings = json.loads(sys.argv.pop())
    sys.path.insert(0, os.getcwd())
    sys.dont_write_bytecode = True  # Leaves no __pycache__ in the user's folder.
    try:
        worker = Worker(load(target), settings)
        send(worker.describe())
    except (Exception, SystemExit) as error:
        send({"unusable": problem(error)[1]})
        return
    for script in iter(lambda: unpack(requests), None):
        send(worker.run(script))
    os._exit(0)  # A library's lingering threads must not keep the process alive.


if __name__ == "__main__":
    main()
