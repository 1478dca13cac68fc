"""Times the default check beside a conventional Hypothesis suite, and then every other interface.

python benchmarks/speed.py [peer | interfaces] [--repeats N]
"""

import argparse
import json
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from timing import in_turn, timed

SUBSPEC = shutil.which("subspec", path=sysconfig.get_path("scripts"))
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
CORRECT = ["PCA", "LDA"]
FAULTY = ["UncentredPCA", "AscendingPCA", "KeptRatioPCA", "OnePassPCA", "UnweightedLDA", "SymmetricSolverLDA"]
PEER_PAIRS = {"pca": 1200, "lda": 600}
"""Its tests of each method, times their 100 examples."""
INTERFACES = [
    ("--help", 0),
    ("explain", 0),
    ("explain pca.ky-fan", 0),
    ("prove", 0),
    ("check reference --method pca", 0),
    ("check reference", 0),
    ("check subspec.reference --method formulas", 0),
    ("check sklearn.decomposition:PCA --set svd_solver=full", 0),
    ("check sklearn.decomposition:PCA", 1),
    ("check sklearn.decomposition:KernelPCA --method kernel-pca --level core", 0),
    ("check targets:PCA --python PYTHON", 0),
    ("check --command 'PYTHON adapter.py'", 0),
    ("check targets:AscendingPCA", 1),
    *(
        (f"check targets:AscendingPCA --{name} report.{name}", 1)
        for name in ("json", "junit", "markdown", "html")
    ),
    ("check targets:PCA --case tall.npy", 0),
    ("check targets:AscendingPCA --case tall.npy", 1),
    ("check targets:PCA --case wide.npy", 0),
    ("pin targets:PCA", 0),
]


def peer(folder, repeats):
    print("| Target | subspec, s | Suite, s | Share | Processor share | Pairs decided | Times the suite's |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in CORRECT + FAULTY:
        check = [SUBSPEC, "check", f"targets:{name}"]
        timed([*check, "--json", "report.json"], folder)
        (run,) = json.loads((folder / "report.json").read_text("utf-8"))["runs"]
        suite = partial(timed, [*PYTEST, "conventional_suite.py"], folder, TARGET=f"targets:{name}")
        ours, theirs = in_turn([partial(timed, check, folder), suite], repeats)
        assert ours.status == (name in FAULTY), name
        pairs = sum(clause["judged"] for clause in run["clauses"])
        print(
            f"| `{name}`{' (the suite passes it)' * (theirs.status < ours.status)} | {ours.seconds:.2f}"
            f" | {theirs.seconds:.2f} | {ours.seconds / theirs.seconds:.2f}"
            f" | {ours.processor_seconds / theirs.processor_seconds:.2f}"
            f" | {pairs:,} | {pairs / PEER_PAIRS[run['method']]:.1f} |",
            flush=True,
        )


def interfaces(folder, repeats):
    rng = np.random.default_rng(0)
    np.save(folder / "tall.npy", rng.normal(3, np.linspace(1, 5, 50), (100_000, 50)))
    np.save(folder / "wide.npy", rng.normal(3, 1, (100, 20_000)))
    (folder / "adapter.py").write_bytes(subprocess.check_output([SUBSPEC, "init", "python"]))
    (folder / "test_empty.py").write_text("def test_nothing(): ...")
    (folder / "test_pca.py").write_text(
        "import subspec, targets\ntest = subspec.conformance_test(targets.PCA)"
    )
    commands = {
        "pytest, one empty test": ([*PYTEST, "test_empty.py"], 0),
        "pytest, conformance_test": ([*PYTEST, "test_pca.py"], 0),
    }
    for line, status in INTERFACES:
        words = [word.replace("PYTHON", sys.executable) for word in shlex.split(line)]
        commands[f"`subspec {line}`"] = ([SUBSPEC, *words], status)
    print("| Command | Seconds |\n|---|--:|")
    for name, (argv, status) in commands.items():
        (timing,) = in_turn([partial(timed, argv, folder)], repeats)
        assert timing.status == status, name
        print(f"| {name} | {timing.seconds:.2f} |", flush=True)


def main():
    tables = {"peer": peer, "interfaces": interfaces}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?", choices=tables)
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in "targets.py", "conventional_suite.py":
            shutil.copy(Path(__file__).with_name(name), folder)
        for name in [arguments.table] if arguments.table else tables:
            tables[name](Path(folder), arguments.repeats)


if __name__ == "__main__":
    main()
