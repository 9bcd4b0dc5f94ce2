import shlex
from pathlib import Path

import numpy as np
import pytest


def triangles_in(path):
    record = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    return np.fromfile(path, record, offset=84)["corners"].astype(float)


def volume_of(triangles):
    return np.linalg.det(triangles).sum() / 6


def is_closed(triangles):
    """Whether each edge is run through as often one way as the other."""
    sides = np.concatenate([triangles, np.roll(triangles, 1, axis=1)], axis=2).reshape(-1, 6)
    return sorted(map(tuple, sides)) == sorted(map(tuple, np.roll(sides, 3, axis=1)))


def test_a_scan_becomes_one_closed_piece_that_faces_outward(run_example, read_table):
    output = run_example("scan_to_stl")
    triangles = triangles_in(output / "printable.stl")
    assert is_closed(triangles)
    assert triangles.max() < 44.5, "the speck is gone"
    assert len(triangles) < 3500
    cut_ball = np.pi * (4 / 3 * 20**3 - 10**2 * (3 * 20 - 10) / 3)
    assert volume_of(triangles) == pytest.approx(cut_ball, rel=0.005)

    table = read_table(output / "printable.csv")
    assert table["open_edges"] == [0]
    assert table["enclosed_volume"] == pytest.approx([volume_of(triangles)])
    assert table["area"] == pytest.approx([np.pi * (2 * 20 * 30 + 20**2 - 10**2)], rel=0.01)


def test_hot_spots_have_their_peaks_and_deformed_volumes(run_example, read_table):
    table = read_table(run_example("stress_hot_spots") / "hot_spots.csv")
    assert table["mises_max"] == pytest.approx([300, 250])
    # Cubes around x = 10 and x = 30, each stretched by 1 + x / 100.
    assert table["volume"] == pytest.approx([12**3 * 1.1, 8**3 * 1.3])


def test_pores_are_counted_and_binned_by_volume(run_example, read_table):
    output = run_example("pore_statistics")
    # A voxel lies in a pore if its furthest corner does.
    furthest = np.abs(np.mgrid[-8:8, -8:8, -8:8] + 0.5) + 0.5
    sizes = [np.sum(np.sum(furthest**2, axis=0) <= radius**2) for radius in (6, 5, 4, 3)]
    volumes = np.repeat(sizes, 16)
    np.testing.assert_array_equal(read_table(output / "pores.csv")["volume"], volumes)
    counts = read_table(output / "pore_sizes.csv")["count"]
    np.testing.assert_array_equal(counts, np.histogram(volumes, 8, (0, 800))[0])


def test_a_histogram_follows_a_table_on_the_command_line(sluice, read_table):
    pores = "generate --kind noise --size 20 ! threshold --min 0.3 ! connectivity"
    sluice(*f"{pores} ! measure --by region -o rows.csv".split())
    sluice(*f"{pores} ! measure --by region ! histogram --field f_mean -o bins.csv".split())
    expected = np.histogram(read_table("rows.csv")["f_mean"])[0]
    assert expected.sum() > 20
    np.testing.assert_array_equal(read_table("bins.csv")["count"], expected)


def test_a_cracked_surface_is_repaired(run_example, read_table):
    broken = triangles_in("cracked.stl")
    assert not is_closed(broken) and volume_of(broken) < 0 and broken.max() > 13
    output = run_example("repair_surface")
    triangles = triangles_in(output / "repaired.stl")
    assert is_closed(triangles) and triangles.max() < 11.5
    assert volume_of(triangles) == pytest.approx(4 / 3 * np.pi * 5.3**3, rel=0.03)
    assert read_table(output / "repaired.csv")["open_edges"] == [0]

    run_example("repair_surface", "welded.tolerance=0", "shells.min_cells=0")
    assert read_table(output / "repaired.csv")["open_edges"] > len(broken)


def test_the_cracked_surface_is_what_its_command_makes(sluice):
    before = triangles_in("cracked.stl")
    comment = Path("repair_surface.toml").read_text().replace("\\\n#", "")
    command = next(line for line in comment.splitlines() if "sluice generate" in line)
    sluice(*shlex.split(command.replace("examples/", ""))[3:])
    np.testing.assert_array_equal(triangles_in("cracked.stl"), before)
