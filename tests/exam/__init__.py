"""The suite's own exam: implementations that it must pass, and implementations that it must catch.

Every public class or function defined in a `correct_*` or `faulty_*` module is a candidate.
"""

from importlib import import_module
from pkgutil import iter_modules


def _gather(prefix):
    found = {}
    for module in iter_modules(__path__, f"{__name__}."):
        if module.name.startswith(f"{__name__}.{prefix}"):
            for name, candidate in vars(import_module(module.name)).items():
                if not name.startswith("_") and getattr(candidate, "__module__", None) == module.name:
                    assert name not in found, f"{name} is defined twice"
                    found[name] = candidate
    return found


CORRECT = _gather("correct_")
FAULTY = _gather("faulty_")
