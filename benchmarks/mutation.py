"""Mutates reference/ with Cosmic Ray's operators, and lists the mutants that no property kills.

pip install cosmic-ray; python benchmarks/mutation.py [MODULE ...]

Each mutant lives in a forked process, so no file changes and nothing slow is imported twice.
"""

import ast
import importlib
import itertools
import multiprocessing
import os
import resource
import signal
import sys
import time
from collections import Counter
from functools import partial
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import NamedTuple

from candidates import probed, searched
from cosmic_ray import plugins
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code

from subspec import reference
from subspec.properties.core.method import load_method, method_names
from subspec.properties.theorems.properties import theorems
from subspec.properties.theorems.search import search

sys.path.append(str(Path(__file__).parents[1] / "tests" / "reference"))

FOLDER = Path(reference.__file__).parent
MOST_SECONDS, MOST_BYTES = 60, 4 << 30
CASES = 99
PCA_OPTIONS = [
    *(
        {"solver": solver, "whiten": whiten}
        for solver in ("svd", "eigen", "gram")
        for whiten in (False, True)
    ),
    *({"scaling": scaling} for scaling in ("standard", "range")),
]


class Mutant(NamedTuple):
    path: Path
    line: int
    function: str | None
    source: str

    def __str__(self):
        return f"{self.path.name}:{self.line}: {self.source.splitlines()[self.line - 1].strip()}"


def behaviour(source):
    """The code, less what has no effect when it runs: annotations, and the labels that name clauses."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        for field in {"annotation", "returns"}.intersection(node._fields):
            setattr(node, field, None)
        if "decorator_list" in node._fields:
            node.decorator_list = [d for d in node.decorator_list if "implements" not in ast.unparse(d)]
    return ast.dump(tree)


def mutants_of(path):
    source = path.read_text("utf-8")
    seen, nodes = {behaviour(source)}, list(ast_nodes(get_ast(source)))
    kinds = map(plugins.get_operator, sorted(plugins.operator_names()))
    for operator in (kind() for kind in kinds if not kind.arguments()):
        places = [(node, start[0]) for node in nodes for start, _ in operator.mutation_positions(node)]
        for occurrence, (node, line) in enumerate(places):
            mutated = mutate_code(source, operator, occurrence)
            if (key := behaviour(mutated)) not in seen:
                seen.add(key)
                function = node.search_ancestor("funcdef")
                yield Mutant(path, line, function and function.name.value, mutated)


def conforms(method, **settings):
    """Looks the target up when called, so that it finds the mutant."""
    name = load_method(method).reference.partition(":")[2]
    target = getattr(reference, name) if name else reference
    declared = {"scaling": settings["scaling"]} if "scaling" in settings else {}
    runner = probed(target, method=method, settings=settings, declared=declared).runner
    conventions = HELD.setdefault((method, str(settings)), runner.conventions)
    assert not any(trial.failures for trial in searched(runner, cases=CASES))
    assert runner.conventions == conventions


HELD = {}
"""The conventions and features of the unmutated reference."""
OF_THE_DOMAIN = [
    partial(test, *arguments)
    for topic in ("outputs", "integers", "domains", "edges", "cutoffs")
    for name, test in vars(importlib.import_module(f"test_reference_{topic}")).items()
    if name.startswith("test_")
    for arguments in itertools.product(*(mark.args[1] for mark in getattr(test, "pytestmark", ())))
]
OF_THE_CLAUSES = [
    *(partial(search, check) for check in dict.fromkeys(c for own in theorems().values() for c in own)),
    *(partial(conforms, method) for method in method_names()),
    *(partial(conforms, "pca", **options) for options in PCA_OPTIONS),
]
REACH = {}
"""The functions that each property of a clause calls, quickest property first."""


def trace_properties():
    traced = []
    for check in OF_THE_CLAUSES:
        called, began = set(), time.perf_counter()
        sys.setprofile(lambda frame, *_, called=called: called.add(frame.f_code))
        check()
        sys.setprofile(None)
        traced.append((time.perf_counter() - began, check, {(c.co_filename, c.co_name) for c in called}))
    REACH.update(entry[1:] for entry in sorted(traced, key=lambda entry: entry[0]))


def install(mutant):
    get_code = SourceFileLoader.get_code
    SourceFileLoader.get_code = lambda loader, name: (
        compile(mutant.source, loader.path, "exec")
        if loader.path == str(mutant.path)
        else get_code(loader, name)
    )
    for name in [name for name in sys.modules if name.startswith(f"{reference.__name__}.")]:
        del sys.modules[name]
    importlib.reload(reference)


def survives(mutant, checks):
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    alive = False
    try:
        signal.alarm(MOST_SECONDS)
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
        for stream in 1, 2:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        install(mutant)
        for check in checks:
            check()
        alive = True
    finally:
        os._exit(not alive)


def fate(mutant):
    place = (str(mutant.path), mutant.function)
    if not survives(mutant, [check for check, called in REACH.items() if place in called or not place[1]]):
        return "killed by a clause's property"
    return "survived" if survives(mutant, OF_THE_DOMAIN) else "killed by a property of domains and defaults"


def main():
    paths = [FOLDER / f"{name}.py" for name in sys.argv[1:]] or sorted(FOLDER.rglob("[!_]*.py"))
    mutants = [mutant for path in paths for mutant in mutants_of(path)]
    trace_properties()
    assert fate(Mutant(paths[0], 1, None, paths[0].read_text("utf-8"))) == "survived"
    fates = Counter()
    with multiprocessing.get_context("fork").Pool() as pool:
        for mutant, found in zip(mutants, pool.imap(fate, mutants), strict=True):
            fates[found] += 1
            if found == "survived":
                print(mutant, flush=True)
    for found, count in fates.most_common():
        print(f"{count:5} of {len(mutants):,} ({count / len(mutants):.1%}) {found}")


if __name__ == "__main__":
    main()
