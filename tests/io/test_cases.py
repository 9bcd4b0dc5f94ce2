"""Tiny files with their exact answers, which are model-labelled."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from files_support import SAMPLES, cells, fields, points, read_with_vtk, refusal, succeed

CASES = json.loads((SAMPLES / "cases/index.json").read_text())


def series_in(path):
    steps = re.findall(r'timestep="(.*?)".*file="(.*?)"', Path(path).read_text())
    return {
        "times": [float(time) for time, _ in steps],
        "z_by_time": [points(read_with_vtk(file))[0, 2] for _, file in steps],
    }


def dataset_in(path):
    dataset = read_with_vtk(path)
    arrays = fields(dataset.GetPointData())
    return arrays | {
        "arrays": list(arrays),
        "points": dataset.GetNumberOfPoints(),
        "cells": dataset.GetNumberOfCells(),
        "connectivity": [ids for _, ids in cells(dataset)],
        "bounds": list(dataset.GetBounds()),
    }


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_case(case):
    path, output, expected = SAMPLES / "cases" / case["file"], case["output"], case["expected"]
    if "error" in expected:
        assert expected["error"] in refusal(path)
        return
    remarks = succeed("convert", path, "-o", output).stderr
    found = series_in(output) if output.endswith(".pvd") else dataset_in(output)
    for key, value in expected.items():
        if key == "warning":
            assert value in remarks
        else:
            np.testing.assert_equal(found[key], [*map(float, value)] if key == "f" else value)
