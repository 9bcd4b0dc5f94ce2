"""An ordinary PyVista script, which knows nothing of Sluice."""

import json
import sys
import time

import numpy as np
import pyvista as pv

size = int(sys.argv[1])
x, y, z = np.ix_(*3 * [np.linspace(0, 4 * np.pi, size, dtype=np.float32)])
grid = pv.ImageData(dimensions=(size, size, size))
grid["f"] = (np.sin(x) * np.cos(y) + np.sin(y) * np.cos(z) + np.sin(z) * np.cos(x)).ravel()

start = time.perf_counter()
dense = grid.threshold([0.8, 2])
middle = time.perf_counter()
skin = grid.contour([0.1], compute_scalars=True)
end = time.perf_counter()

results = {
    "cells": dense.n_cells,
    "volume": round(dense.volume),
    "faces": dense.extract_surface(algorithm=None).n_cells,
    "triangles": len(skin.regular_faces),
    "area": round(skin.area / size**2, 1),
    "arrays": skin.array_names,
}
print(json.dumps({"results": results, "seconds": [middle - start, end - middle]}))
