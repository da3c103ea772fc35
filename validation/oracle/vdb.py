"""Reads a medium's `grid`: an OpenVDB file and its placement."""
from pathlib import Path
from typing import Any

import numpy as np
import pyopenvdb
from scipy.spatial.transform import Rotation

from .arrays import Array, unit
from .fields import Fields
from .grid import Grid
from .scene import Refusal

# The grid is held densely, and every point's leg is cut at every plane of voxels.
MOST_VOXELS_PER_AXIS = 128


def load_grid(fields: Fields, folder: Path) -> Grid:
    fields.allow("file", "name", "scale", "rotate", "translate", "matrix", "majorant_scale")
    fields.require(1 <= fields.number("majorant_scale", 1) <= 1000, "majorant_scale",
                   "from 1 to 1000")
    linear, offset = _placement(fields)
    path = folder / str(fields.get("file"))
    source = _choose(fields, path)
    if not source.transform.isLinear:
        raise Refusal(f"{path}: the grid's transform must be linear")
    values, first = _voxels(source, path)
    origin, *ends = (linear @ source.transform.indexToWorld(tuple(first + step)) + offset
                     for step in (np.zeros(3), *np.eye(3)))
    return Grid(values, origin, np.column_stack([end - origin for end in ends]))


def _choose(fields: Fields, path: Path) -> Any:
    try:
        grids = [grid for grid in pyopenvdb.readAll(str(path))[0]
                 if isinstance(grid, pyopenvdb.FloatGrid)]
    except (OSError, RuntimeError, TypeError) as error:
        raise Refusal(f"cannot read {path}: {error}") from error
    if not grids:
        raise Refusal(f"{path} holds no float grid")
    names = [grid.name for grid in grids]
    name = fields.choice("name", names, names[0] if len(names) == 1 else "density")
    return grids[names.index(name)]


def _voxels(source: Any, path: Path) -> tuple[Array, Array]:
    """The active values inside a layer of zeros, and the index of that array's first corner."""
    if not source.activeVoxelCount():
        raise Refusal(f"{path}: the grid has no active voxel")
    low, high = np.array(source.evalActiveVoxelBoundingBox())
    if (high - low >= MOST_VOXELS_PER_AXIS).any():
        raise Refusal(f"{path}: the oracle takes at most {MOST_VOXELS_PER_AXIS} voxels on an axis")
    first = low - 1
    values = np.zeros(high - first + 2)
    for item in source.citerOnValues():  # a voxel, or a tile of equal ones
        values[tuple(map(slice, item.min - first, item.max - first + 1))] = item.value
    if not (np.isfinite(values) & (values >= 0)).all():
        raise Refusal(f"{path}: a voxel is negative or not finite")
    return values, first


def _placement(fields: Fields) -> tuple[Array, Array]:
    """The matrix and the offset that take the file's space to the scene's."""
    given = fields.content.keys()
    if "matrix" in given:
        if given & {"scale", "rotate", "translate"}:
            raise Refusal(f"{fields.path}.matrix replaces scale, rotate and translate")
        matrix = fields.matrix("matrix", 3, 4)
        fields.require(np.linalg.matrix_rank(matrix[:, :3]) == 3, "matrix", "invertible")
        return matrix[:, :3], matrix[:, 3]
    scale = fields.triple("scale", 1)
    fields.require(scale.all(), "scale", "other than 0")
    linear = np.diag(scale)
    if "rotate" in given:
        turn = Fields(fields.get("rotate"), f"{fields.path}.rotate").allow("axis", "degrees")
        turn.require(turn.vector("axis").any(), "axis", "other than 0")
        vector = unit(turn.vector("axis")) * np.radians(turn.number("degrees"))
        linear = Rotation.from_rotvec(vector).as_matrix() @ linear
    return linear, fields.vector("translate") if "translate" in given else np.zeros(3)
