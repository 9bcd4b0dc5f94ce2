"""Public datasets from real solvers and scanners, which SLUICE_CORPUS names."""

import json
import os
from pathlib import Path

import pytest
from files_support import converted, fields, info

CORPUS = Path(os.environ.get("SLUICE_CORPUS", "no corpus"))
MANIFEST = CORPUS / "manifest.json"
ENTRIES = json.loads(MANIFEST.read_text()) if MANIFEST.exists() else []

# The manifest is what VTK 9.7 reads, and it silently drops three of this file's sixteen pieces.
# Together they have the cells of blow.vtk.
CORRECTIONS = {
    "vtk-data/ex-blow_5/ex-blow_5.vtm": {
        "blocks": 16,
        "points": 945,
        "cells": 1057,
        "cell_types": {"5": 928, "9": 129},
    }
}


def hidden_cells(path):
    flags = fields(converted(path).GetCellData())["vtkGhostType"]
    return sum(flag & (8 | 32) != 0 for flag in flags)


@pytest.mark.skipif(not ENTRIES, reason="SLUICE_CORPUS is not set")
@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["path"])
def test_matches_the_manifest(entry):
    found = info(CORPUS / entry["path"])
    correction = CORRECTIONS.get(entry["path"], {})
    for key in ["blocks", "time_steps", "points", "cells"]:
        assert found[key] == (entry | correction)[key], key
    types = (entry | correction)["cell_types"]
    if "0" not in types:
        assert found["cell_types"] == types
    elif "vtkGhostType" not in entry["point_fields"]:
        # VTK gives a hidden cell the type 0.
        assert hidden_cells(CORPUS / entry["path"]) == types["0"]
    for key in ["point_fields", "cell_fields"]:
        assert found[key].keys() == entry[key].keys()
        for name, field in entry[key].items():
            assert found[key][name]["type"] == field["type"], name
            assert found[key][name]["components"] == field["components"], name
            if not correction:
                assert found[key][name]["range"] == pytest.approx(field["range"], rel=1e-12), name
