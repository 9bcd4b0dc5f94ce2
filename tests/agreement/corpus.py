"""Public datasets from solvers and scanners, in the folder that SLUICE_CORPUS names."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import stock
from meshes import fields_of

FOLDER = Path(os.environ.get("SLUICE_CORPUS", "")).resolve()
MANIFEST = FOLDER / "manifest.json"
ENTRIES = json.loads(MANIFEST.read_text()) if "SLUICE_CORPUS" in os.environ else []

GHOSTS = "vtkGhostType"
DUPLICATE, HIDDEN_POINT, REFINED_CELL, HIDDEN_CELL = 1, 2, 8, 32


@dataclass
class Choice:
    """One component of a field, with its values in each block."""

    association: int
    name: str
    component: int
    values: list

    @property
    def options(self):
        prefix = "point" if self.association == stock.POINTS else "cell"
        return ["--field", f"{prefix}:{self.name}", "--component", self.component]

    @property
    def distinct(self):
        joined = np.concatenate(self.values).astype(float)
        return np.unique(joined[np.isfinite(joined)])


@dataclass
class Source:
    """What our program is given, and the same data as VTK's blocks."""

    name: str
    arguments: list
    blocks: list

    def choose(self, association, scalar=False):
        """The component with the most different values among the fields that every block has."""
        of_blocks = [fields_of(block.GetAttributes(association)) for block in self.blocks]
        choices = [
            Choice(
                association, name, component, [fields[name][:, component] for fields in of_blocks]
            )
            for name, values in of_blocks[0].items()
            if name and name != GHOSTS and all(name in fields for fields in of_blocks)
            if values.shape[1] == 1 or not scalar
            for component in {0, values.shape[1] - 1}
        ]
        return max(choices, key=lambda choice: len(choice.distinct), default=None)


def flags(block, association):
    ghosts = fields_of(block.GetAttributes(association)).get(GHOSTS)
    count = block.GetNumberOfElements(association)
    return np.zeros(count, np.uint8) if ghosts is None else ghosts.ravel()
