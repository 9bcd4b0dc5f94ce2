import numpy as np
import pytest


@pytest.mark.parametrize("cells", ["hexahedra", "image"])
def test_vortices_lie_where_the_flow_has_them_at_every_step(run_example, sluice, read_table, cells):
    output = run_example("vortices", f"flow.cells={cells}")
    # A surface that is probed at its own points lists them with their fields.
    (output / "list.toml").write_text(
        """
        [nodes]
        surface = {type = "read", path = "vortices.pvd"}
        rows = {type = "probe", input = "surface", at = "surface"}
        save = {type = "write", input = "rows", path = "rows.csv"}
        """
    )
    sluice("run", output / "list.toml")
    rows = read_table(output / "rows.csv")
    assert set(rows["time"]) == {0, 1, 2, 3}

    # At the walls, a point's mean is that of the cells to one side.
    inside = np.all([np.abs(rows[axis] - np.pi) < np.pi - 0.35 for axis in "xyz"], axis=0)
    x, y, z, time, speed = (rows[name][inside] for name in ("x", "y", "z", "time", "speed"))
    assert len(x) > 10_000
    strength = np.exp(-time / 10) * np.cos(z)
    q = strength**2 * ((np.sin(x) * np.sin(y)) ** 2 - (np.cos(x) * np.cos(y)) ** 2)
    assert q == pytest.approx(0.2, abs=0.015)
    exact_speed = np.abs(strength) * np.hypot(np.sin(x) * np.cos(y), np.cos(x) * np.sin(y))
    assert speed == pytest.approx(exact_speed, abs=0.04)


def test_the_profile_is_the_channels_parabola(run_example, read_table):
    rows = read_table(run_example("profile") / "profile.csv")
    assert list(rows) == ["distance", "x", "y", "z", "U:0", "U:1", "U:2", "p", "valid"]
    assert rows["distance"] == pytest.approx(np.linspace(0, 2.4, 49))
    assert list(rows["valid"]) == [0] * 4 + [1] * 41 + [0] * 4
    inside = rows["valid"] == 1
    assert rows["U:0"][inside] == pytest.approx(1.5 * (1 - rows["y"][inside] ** 2), abs=1e-6)
    assert rows["p"][inside] == pytest.approx(6)
    assert np.isnan(rows["U:0"][~inside]).all()


def test_reading_only_what_is_needed_changes_no_result(sluice, read_table):
    """The normals have no name in the command, and point:p is made from cell:p."""
    sluice(
        *"generate --size 2 ! calculator --expression f*0+1 --name p ! point-to-cell".split(),
        *"! calculator --expression 7 --name p -o both.vti".split(),
    )
    sluice(*"cell-to-point both.vti ! histogram --field point:p --bins 1 -o p.csv".split())
    assert read_table("p.csv")["lower"] == [0.5]

    sluice(*"generate --kind sphere ! contour --values 0.5 --normals -o ball.vtp".split())
    sluice(
        *"warp ball.vtp --scalars f --factor 10 ! calculator --expression mag(coords-31.5)".split(),
        *"! histogram --field result --bins 1 -o radii.csv".split(),
    )
    radii = read_table("radii.csv")
    assert [*radii["lower"], *radii["upper"]] == pytest.approx([15.75 - 5] * 2, abs=0.05)
