"""OpenVDB files for the tests."""

import numpy as np
import pyopenvdb


def float_grid(values, voxel_size=1.0, origin=(0, 0, 0), name="density"):
    """`values[i, j, k]` is the density at `origin + voxel_size * (i, j, k)`. Zeros are inactive."""
    grid = pyopenvdb.FloatGrid()
    grid.name = name
    grid.copyFromArray(np.ascontiguousarray(values, np.float32))
    matrix = np.diag([*np.broadcast_to(voxel_size, 3), 1.0])
    matrix[3, :3] = origin
    grid.transform = pyopenvdb.createLinearTransform(matrix.tolist())
    return grid


def write_vdb(path, values, voxel_size=1.0, origin=(0, 0, 0), name="density"):
    """Saves one float_grid, and returns the path."""
    pyopenvdb.write(str(path), grids=[float_grid(values, voxel_size, origin, name)])
    return path
