"""Chains that between them put every filter, and each option that matters, through pieces."""

MESHES = [
    "contour",
    "contour --values 0.1,0.1,-0.4 --normals",
    "contour --field steps --values 1",
    "contour --values 0.3 --caps",
    "threshold --min 0.2",
    "threshold --min 0.2 --keep points",
    "threshold --field c --max 0.4 ! surface",
    "surface --triangles",
    "surface --ids",
    "slice --normal 0,0,1",
    "slice --normal 1,2,3 --count 3",
    "clip --value 0.2",
    "clip --normal 0,1,1 ! clip --field f --value 0.2 ! surface",
    "contour --values 0.2 ! contour --field v --count 2 --carry none",
    "cell-to-point ! contour --field c --values 0.5",
    "point-to-cell ! threshold --field f --min 0",
    "calculator --expression f*z --name g ! warp ! transform --rotate-x 20",
    "gradient --field v --quantities gradient,q ! gradient --field q ! contour --field f",
    "threshold --field c --max 0.15 ! connectivity",
    "threshold --field c --max 0.4 ! connectivity --join face --min-cells 3 ! surface",
    "contour --values 1.1 ! connectivity --keep largest",
    "connectivity",
    "threshold --min 0.2 ! merge-points",
    "contour --values 0.2 ! normals --cell-normals",
]

OF_GRIDS = [
    "crop --extent -1,4,0,9,2,9",
    "crop --stride 2,1,3",
    "crop --extent -9,9,-9,9,6,6",
]

TABLES = [
    "histogram --bins 7",
    "histogram --field c --min 0.1 --max 0.8",
    "contour --values 0.2 ! histogram --field v",
    "measure",
    "probe --line -0.5,0.2,2044,0.9,0.9,2049 --samples 40",
    "contour --values 0.3 ! measure",
    "threshold --field c --max 0.15 ! connectivity ! measure --by region ! histogram --field cells",
]


def command(chain, source, output):
    """The source follows the first filter's name."""
    name, _, rest = chain.partition(" ")
    return f"{name} {source} {rest} -o {output}"


def with_outputs(is_grid):
    meshes = MESHES + OF_GRIDS if is_grid else MESHES
    return [(chain, ".vtm") for chain in meshes] + [(chain, ".json") for chain in TABLES]
