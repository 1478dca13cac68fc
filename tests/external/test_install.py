"""The package as a user gets it: from a wheel or a git URL, far from the checkout."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FOLDERS = {"harness": "subspec", **{name: f"subspec/{name}" for name in ("properties", "reference", "spec")}}


def run(*argv, **options):
    return subprocess.run(argv, capture_output=True, text=True, check=True, **options).stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, f"git+{ROOT.as_uri()}")
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_one_name_and_every_file(wheel):
    held = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    tracked = run("git", "ls-tree", "-r", "--name-only", "HEAD", *FOLDERS, cwd=ROOT).splitlines()
    assert held == {f"{FOLDERS[path.partition('/')[0]]}/{path.partition('/')[2]}" for path in tracked}


def test_a_bare_install_explains_proves_and_gives_the_same_report_anywhere(wheel, tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", wheel)
    subspec, project = tmp_path / "venv/bin/subspec", tmp_path / "project"
    project.mkdir()
    assert "Ky Fan" in run(subspec, "explain", "pca.ky-fan", cwd=project)
    assert "pca.ky-fan" in run(subspec, "prove", cwd=project)
    (project / "targets.py").write_bytes((ROOT / "benchmarks/targets.py").read_bytes())
    reports = []
    for number, variables in enumerate([{}, {"CI": "true", "PYTHONHASHSEED": "7"}]):
        path = tmp_path / f"{number}.json"
        argv = [subspec, "check", "targets:OnePassPCA", "--json", path]
        environment = {name: value for name, value in os.environ.items() if name != "CI"} | variables
        assert subprocess.run(argv, cwd=project, env=environment, capture_output=True).returncode == 1
        reports.append(json.loads(path.read_text("utf-8")))
    assert reports[0] == reports[1]
    assert {path.name for path in project.iterdir()} == {"targets.py", ".subspec"}
