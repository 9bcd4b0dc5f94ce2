import json

import numpy as np
import pytest

X, Y, Z = np.meshgrid(np.arange(40) + 0.5, np.arange(30) + 0.5, np.arange(20) + 0.5, indexing="ij")
IS_GROUND = Z <= 18 - Y / 5
GRADE = np.where(IS_GROUND, np.maximum(5 - abs(X + Z - 30), 0.1), -999)


@pytest.mark.parametrize("cut_off", [2, 3])
def test_the_tonnage_is_that_of_the_blocks_above_the_cut_off(run_example, read_table, cut_off):
    reserve = read_table(run_example("block_model", f"ore.min={cut_off}") / "reserve.csv")
    ore = GRADE[cut_off <= GRADE]
    assert reserve["cells"] == [len(ore)]
    assert reserve["density_integral"] == pytest.approx(500 * np.where(ore >= 3, 3.1, 2.7).sum())
    assert reserve["grade_mean"] == pytest.approx(ore.mean())


def test_the_sections_end_at_the_ground(run_example, sluice, read_table):
    sections = run_example("block_model") / "sections.vtp"
    sluice("measure", sections, "-o", "sections.json")
    measures = read_table("sections.json")
    # The second plane lies between two rows of blocks, and takes the one in front of it.
    assert measures["area"] == pytest.approx(50 * IS_GROUND[:, [7, 15, 22]].sum())
    assert measures["grade_min"] == pytest.approx(0.1)
    assert json.loads(sluice("info", sections, "--json"))["bounds"][2] > 7014000
