import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "packaging/completions"
ENVIRONMENT = {**os.environ, "PATH": f"{SCRIPTS}:{os.environ['PATH']}"}


def output_of(*command):
    return subprocess.check_output(command, env=ENVIRONMENT, text=True)


def in_bash(line):
    script = 'source "$0"; COMP_LINE=$1 COMP_POINT=${#1}; _sluice; echo "${COMPREPLY[*]}"'
    return output_of("bash", "-c", script, SCRIPTS / "sluice.bash", line).split()


def in_fish(line):
    script = "source $argv[1]; complete --do-complete $argv[2]"
    listed = output_of("fish", "--no-config", "-c", script, SCRIPTS / "sluice.fish", line)
    return [entry.split("\t")[0] for entry in listed.splitlines()]


def in_zsh(line):
    """With stand-ins for the completion system's functions, which need a terminal."""
    script = """_describe() { print -l -- ${${(P)2}%%:*} }; _files() { }
        words=("${(@s: :)1}"); CURRENT=$#words; PREFIX=$words[-1]; source $0"""
    return output_of("zsh", "-fc", script, SCRIPTS / "sluice.zsh", line).split()


@pytest.mark.parametrize("complete", [in_bash, in_fish, in_zsh])
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("sluice thr", "threshold"),
        ("sluice --device cpu --quiet inf", "info"),
        ("sluice filters merge", "merge-points"),
        ("sluice threshold a.vtu --invert --kee", "--keep"),
        ("sluice threshold a.vtu --keep ", "all any points span"),
        ("sluice threshold a.vtu --component ", "all any magnitude"),
        ("sluice threshold a.vtu --min -1 ! merge-points --tol", "--tolerance"),
        ("sluice threshold a.vtu ! inf", ""),
        ("sluice contour a.vtu -o ", ""),
        ("sluice contour ", ""),
    ],
)
def test_a_line_is_completed(complete, line, expected, tmp_path, monkeypatch):
    if not shutil.which(complete.__name__.removeprefix("in_")):
        pytest.skip("the shell is not installed")
    monkeypatch.chdir(tmp_path)
    assert sorted(complete(line)) == expected.split()


def test_every_parameter_of_every_filter_is_offered_with_its_help():
    sections = output_of("sluice", "filters", "--markdown").split("\n## ")[1:]
    commands = [section for section in sections if section.split()[0] not in ("read", "write")]
    assert commands
    for section in commands:
        lines = output_of("sluice-complete", section.split()[0], "--").splitlines()
        offered = dict(line.split("\t") for line in lines)
        for name, meaning in re.findall(r"^\| `(\w+)` \|.* \| (.*) \|$", section, re.MULTILINE):
            assert offered["--" + name.replace("_", "-")].startswith(meaning.split()[0])
