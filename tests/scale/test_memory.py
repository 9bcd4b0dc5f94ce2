"""A memory limit is kept by the whole process, or the run is refused."""

import json

import pytest
from conftest import Sluice

MEBIBYTE = 1 << 20


@pytest.fixture(scope="module")
def volume(tmp_path_factory):
    """128 MiB, which is itself made under a limit of half that."""
    folder = tmp_path_factory.mktemp("volume")
    making = "generate --size 256,256,512 -o volume.vti --encoding binary --memory-limit 64M"
    assert Sluice(folder).report(making)["peak_bytes"] <= 64 * MEBIBYTE
    yield folder / "volume.vti"
    (folder / "volume.vti").unlink()


@pytest.mark.parametrize(
    "chain",
    [
        "histogram {} --bins 50",
        "contour {} --values 0.1 -o out.vtp --encoding binary ! histogram",
        # Its result is many times its input, so the first pieces that are tried do not fit.
        "threshold {} --min 0.5 --carry f ! histogram --min 0 --max 2",
    ],
)
def test_a_limit_holds_and_changes_no_count(sluice, volume, chain):
    sluice(f"{chain.format(volume)} -o whole.json")
    report = sluice.report(f"{chain.format(volume)} -o cut.json --memory-limit 64M")
    assert report["peak_bytes"] <= 64 * MEBIBYTE
    assert report["pieces"] > 2
    whole, cut = (json.loads((sluice.folder / f).read_text()) for f in ("whole.json", "cut.json"))
    assert cut == whole


def test_a_volume_is_summarised_within_a_limit(sluice, volume, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(sluice.folder))
    limited = sluice(f"info {volume} --memory-limit 96M --report report.json")
    assert limited.stdout == sluice(f"info {volume}").stdout
    assert json.loads((sluice.folder / "report.json").read_text())["peak_bytes"] <= 96 * MEBIBYTE


def test_an_input_that_fits_is_divided_if_its_result_does_not(sluice):
    chain = "generate --size 150 ! threshold --min -1 ! histogram --min -2 --max 2"
    report = sluice.report(f"{chain} --memory-limit 64M")
    assert report["peak_bytes"] <= 64 * MEBIBYTE
    assert report["pieces"] > 1
    assert "pieces" not in sluice.report(f"{chain} --memory-limit 1G")


def test_a_filter_of_the_whole_is_refused_by_name_before_any_work(sluice, volume):
    refusal = sluice.refusal(
        f"calculator {volume} --expression f ! merge-points -v --memory-limit 64M"
    )
    assert refusal.startswith(
        "sluice: merge-points: it needs its whole input at once, whose 128 MiB"
    )


def test_a_filter_of_the_whole_gets_what_fits(sluice, volume):
    chain = f"contour {volume} --values 1.48 ! merge-points"
    report = sluice.report(f"{chain} --memory-limit 64M")
    assert report["peak_bytes"] <= 64 * MEBIBYTE
    assert report["nodes"][-1]["points"] == sluice.report(chain)["nodes"][-1]["points"] > 0
    refusal = sluice.refusal(f"threshold {volume} --min 0 ! merge-points -q --memory-limit 64M")
    assert refusal.startswith("sluice: merge-points: it needs its whole input")
