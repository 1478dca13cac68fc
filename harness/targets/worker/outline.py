"""Reads signatures and source, to say what a target's callables take, return and might do besides."""

from __future__ import annotations

import ast
import functools
import inspect
import re
import sys
import textwrap
from typing import Any

ACTIVE_NAMES = re.compile(
    r"plot|save|load|show|^main$|draw|display|visu|print|write|dump|export|^read|^test|demo|store|download"
    r"|delete|remove|reset|clear|^set_|^update|partial|refit"
)
ACTIVE_WORDS = re.compile(
    r"(open|plt|pyplot|sns|px|show|imshow|imwrite|waitKey|save\w*|load\w*|dump|write\w*|to_(csv|excel|pickle)"
    r"|tofile|read_\w+|sleep|wait|system|subprocess|shutil|os|socket|requests|urlopen|exit|breakpoint|stdin)$"
)
"""Names in a body which show that it touches files, plots or waits."""


def outline(target: Any) -> dict[str, Any]:
    """The target's own call, and each public method of a class."""
    own = _callable(target, target if inspect.isclass(target) else None)
    return {**own, "methods": methods_of(target) if inspect.isclass(target) else {}}


def is_installed(value: Any) -> bool:
    """Whether it comes from an installed package."""
    module = sys.modules.get(getattr(value, "__module__", ""))
    return "-packages" in (getattr(module, "__file__", None) or "")


def methods_of(owner: type) -> dict[str, Any]:
    """In the order of their definition. Stubs, and those inherited from a library, are left out."""
    parents = [
        owner,
        *(
            parent
            for parent in owner.__mro__[1:-1]
            if not is_installed(parent) or _package(parent) == _package(owner)
        ),
    ]
    names = [name for parent in parents for name in vars(parent) if name == "__call__" or name[0] != "_"]
    members = {name: getattr(owner, name, None) for name in names}
    methods = {name: each for name, each in members.items() if inspect.isroutine(each) and not _is_stub(each)}
    return {name: _callable(each, owner, name) for name, each in methods.items()}


@functools.lru_cache(maxsize=None)
def _is_stub(function: Any) -> bool:
    """Whether its body only holds a place: a docstring, `pass`, `...` or `return NotImplemented`."""
    definition = next((node for node in _syntax(function) if isinstance(node, ast.FunctionDef)), None)
    return definition is not None and all(map(_does_nothing, definition.body))


def _does_nothing(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Return):
        return isinstance(statement.value, ast.Name) and statement.value.id == "NotImplemented"
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or isinstance(statement, ast.Pass)


def _package(value: Any) -> str:
    return str(value.__module__).partition(".")[0]


def _callable(function: Any, owner: type | None, name: str = "") -> dict[str, Any]:
    try:
        found = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):  # Compiled code may have no signature.
        found = [inspect.Parameter("X", inspect.Parameter.POSITIONAL_ONLY)]
    if name and inspect.isfunction(inspect.getattr_static(owner, name)):
        found = found[1:]
    parameters = [
        {
            "name": each.name,
            "required": each.default is each.empty,
            "by_keyword": each.kind is each.KEYWORD_ONLY,
            "default": type(each.default).__name__,
        }
        for each in found
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    return {"parameters": parameters, "is_quiet": is_quiet(function, owner, name)}


def _syntax(function: Any) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function)))))
    except (OSError, TypeError, SyntaxError):
        return []


def returned_names(function: Any) -> list[str]:
    """The variables in the last `return a, b` or `return [a, b]`. Empty if there is no such statement."""
    values = [node.value for node in _syntax(function) if isinstance(node, ast.Return)]
    sequences = [value for value in values if isinstance(value, (ast.Tuple, ast.List))]
    last = max(sequences, key=lambda sequence: sequence.lineno, default=None)
    return [_leading_name(item) for item in last.elts] if last else []


def _leading_name(node: ast.AST) -> str:
    """The variable or attribute that an item is, or is cut from."""
    if isinstance(node, ast.Attribute) and node.attr not in ("T", "real"):
        return node.attr
    if isinstance(node, (ast.Attribute, ast.Subscript)):
        return _leading_name(node.value)
    return node.id if isinstance(node, ast.Name) else ""


def is_quiet(function: Any, owner: type | None, name: str, seen: tuple[Any, ...] = ()) -> bool:
    """Whether neither its name nor its code, nor the own code that it calls, writes, plots or waits."""
    if ACTIVE_NAMES.search(name.lower().replace("loading", "")):
        return False
    function = inspect.unwrap(getattr(function, "__func__", function))
    if not inspect.isfunction(function) or function in seen:
        return True
    words = _words(function.__code__)
    if "input" in words or any(ACTIVE_WORDS.match(word) and "loading" not in word for word in words):
        return False
    callees = (inspect.getattr_static(owner, word, function.__globals__.get(word)) for word in words)
    own = [each for each in callees if getattr(each, "__module__", None) == function.__module__]
    return all(is_quiet(each, owner, "", (*seen, function)) for each in own)


def heeds_frames(target: Any) -> bool:
    """Whether its code names something that only a DataFrame has."""
    owners = target.__mro__ if inspect.isclass(target) else ()
    functions = [target, *(member for owner in owners for member in vars(owner).values())]
    codes = [each.__code__ for each in functions if hasattr(each, "__code__")]
    texts = {each for code in codes for each in code.co_consts if isinstance(each, str)}
    return not {"columns", "iloc", "to_numpy"}.isdisjoint(texts.union(*map(_words, codes)))


def _words(code: Any) -> set[str]:
    inner = filter(inspect.iscode, code.co_consts)
    return {*code.co_names, *(word for each in inner for word in _words(each))}
