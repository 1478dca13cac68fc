"""These tests use what .ci/libraries installs, unless the environment names something else."""

import os
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))

from libraries_rows import find_npm_packages, python_of

find_npm_packages()
os.environ.setdefault("SUBSPEC_OLD_PYTHON", python_of("old"))
