import subprocess

import pytest


@pytest.fixture
def sluice(tmp_path, monkeypatch):
    """Runs the program in an empty folder, and returns what it wrote to standard error."""
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        command = ["sluice", *map(str, words)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
        assert done.returncode == status, f"{' '.join(command)}\n{done.stderr}"
        return done.stderr

    return run
