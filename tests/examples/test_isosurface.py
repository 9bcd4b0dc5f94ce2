def test_the_histogram_counts_every_sample(run_example, read_table):
    histogram = read_table(run_example("isosurface", "distribution.bins=5") / "histogram.csv")
    assert len(histogram["count"]) == 5
    assert histogram["count"].sum() == 32**3
