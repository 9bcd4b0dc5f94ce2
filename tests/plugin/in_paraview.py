"""Run by plugin/paraview/run-test, as pvpython in_paraview.py PLUGIN."""

import os
import re
import sys
import tempfile
import unittest
from pathlib import Path

from paraview import servermanager
from paraview import simple as pv
from paraview.vtk import vtkOutputWindow, vtkStringOutputWindow

ROOT = Path(__file__).resolve().parents[2]
PLUGIN = sys.argv[1]
pv.LoadPlugin(PLUGIN, ns=vars(pv))

# What each filter needs besides its defaults, to work on the wavelet.
NEEDS = {
    "calculator": {"Expression": "2 * RTData"},
    "clip": {"Value": "150"},
    "crop": {"Extent": [0, 5, 0, 5, 0, 5]},
    "probe": {"Line": [-9, 0, 0, 9, 0, 0]},
    "threshold": {"Min": "150"},
    "warp": {"Scalars": "RTData", "Normal": [0, 0, 1]},
}


def information(proxy):
    proxy.UpdatePipeline()
    return proxy.GetDataInformation()


def size(proxy):
    return information(proxy).GetNumberOfPoints(), information(proxy).GetNumberOfCells()


class Plugin(unittest.TestCase):
    def setUp(self):
        self.wavelet = pv.Wavelet()
        self.wavelet.UpdatePipeline()
        self.messages = vtkStringOutputWindow()
        vtkOutputWindow.SetInstance(self.messages)

    def tearDown(self):
        self.assertEqual(self.messages.GetOutput(), "")

    def test_every_filter_of_the_reference_is_in_the_menu_and_runs(self):
        reference = (ROOT / "docs/filters.md").read_text()
        names = set(re.findall(r"^## `?([a-z-]+)", reference, re.MULTILINE)) - {"read", "write"}
        self.assertGreater(len(names), 15)
        for name in sorted(names):
            with self.subTest(name):
                make = getattr(pv, "Sluice" + name.title().replace("-", ""))
                inputs = {} if name.startswith("generate") else {"Input": self.wavelet}
                inputs |= {"At": pv.Sphere()} if name == "resample" else {}
                proxy = make(**inputs, **NEEDS.get(name, {}))
                menu = proxy.GetHints().FindNestedElementByName("ShowInMenu")
                self.assertEqual(menu.GetAttribute("category"), "Sluice")
                found = information(proxy)
                self.assertGreater(found.GetNumberOfPoints() + found.GetNumberOfRows(), 0)

    def test_threshold_agrees_with_paraviews(self):
        ours = pv.SluiceThreshold(
            Input=self.wavelet, Field=["POINTS", "RTData"], Min="100", Max="150"
        )
        theirs = pv.Threshold(Input=self.wavelet, LowerThreshold=100, UpperThreshold=150)
        self.assertEqual(size(ours), size(theirs))
        ours.Keep, ours.Invert, theirs.AllScalars, theirs.Invert = "any", 1, 0, 1
        self.assertEqual(size(ours), size(theirs))

    def test_contour_agrees_with_paraviews(self):
        ours, theirs = pv.SluiceContour(Input=self.wavelet), pv.Contour(Input=self.wavelet)
        for values in ([120.5, 200.5], [150.5]):
            ours.Values = theirs.Isosurfaces = values
            self.assertEqual(size(ours), size(theirs))
            self.assertEqual(information(ours).GetDataClassName(), "vtkPolyData")

    def test_histogram_counts_every_point(self):
        table = servermanager.Fetch(pv.SluiceHistogram(Input=self.wavelet, Bins=4))
        counts = table.GetColumnByName("count")
        self.assertEqual(sum(counts.GetValue(row) for row in range(4)), 21**3)

    def test_a_cell_field_is_told_from_a_point_field_of_its_name(self):
        both = pv.PointDatatoCellData(Input=self.wavelet, PassPointData=1)
        table = servermanager.Fetch(
            pv.SluiceHistogram(Input=both, Field=["CELLS", "RTData"], Bins=1)
        )
        self.assertEqual(table.GetColumnByName("count").GetValue(0), 20**3)

    def test_a_cropped_image_is_an_image(self):
        crop = pv.SluiceCrop(Input=self.wavelet, Extent=[0, 5, -2, 3, 1, 2])
        self.assertEqual(information(crop).GetExtent(), (0, 5, -2, 3, 1, 2))

    def test_blocks_stay_blocks(self):
        blocks = pv.GroupDatasets(Input=[self.wavelet, pv.Wavelet()])
        surfaces = pv.SluiceSurface(Input=blocks)
        self.assertEqual(size(surfaces)[1], 2 * 6 * 20**2)
        self.assertEqual(information(surfaces).GetNumberOfDataSets(), 2)

    def test_a_pipeline_file_takes_the_input_in_place_of_its_source(self):
        pipeline = pv.SluicePipeline(
            Input=pv.SluiceGenerate(), FileName=str(ROOT / "examples/isosurface.toml")
        )
        self.assertGreater(size(pipeline)[1], 0)
        self.assertEqual(information(pipeline).GetDataClassName(), "vtkPolyData")

    def test_a_mistake_is_reported_with_its_cause(self):
        wrong = pv.SluiceThreshold(Input=self.wavelet, Min="200", Max="100")
        wrong.UpdatePipelineInformation()
        self.assertEqual(self.messages.GetOutput(), "")
        wrong.UpdatePipeline()
        self.assertIn("is above max", self.messages.GetOutput())
        wrong.Max = ""
        self.assertGreater(size(wrong)[1], 0)
        self.setUp()

    def test_a_saved_state_comes_back(self):
        skin = pv.SluiceContour(registrationName="skin", Input=self.wavelet, Values=[99.5])
        expected = size(skin)
        with tempfile.TemporaryDirectory() as folder:
            pv.SaveState(folder + "/state.pvsm")
            pv.Delete(skin)
            servermanager.LoadState(folder + "/state.pvsm")
        self.assertEqual(size(pv.FindSource("skin")), expected)

    def test_the_manuals_example_runs(self):
        text = (ROOT / "docs/plugin.md").read_text().split("## ParaView")[1]
        (example,) = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
        exec(example.replace("build-paraview/Sluice/Sluice.so", PLUGIN), {})


# pvpython sends its own streams to the output window, which the tests take over.
with os.fdopen(os.dup(2), "w") as stream:
    tests = unittest.defaultTestLoader.loadTestsFromTestCase(Plugin)
    passed = unittest.TextTestRunner(stream).run(tests).wasSuccessful()
sys.exit(0 if passed else 1)
