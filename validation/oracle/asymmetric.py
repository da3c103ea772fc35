"""Writes the validation scenes' grid: python3 -m oracle.asymmetric scenes/asymmetric.vdb"""
import argparse
from pathlib import Path

import numpy as np
import pyopenvdb

SHAPE = (7, 4, 5)
# The voxels straddle a border between OpenVDB's 8 x 8 x 8 leaves on every axis.
FIRST = (-11, 6, 13)
# Row i is one step along index axis i. They are unequal and not at right angles.
STEPS = np.array([[0.5, 0.1, 0], [-0.125, 0.75, 0.1], [0.05, 0, 0.625]])


def write(path: Path) -> None:
    grid = pyopenvdb.FloatGrid()
    grid.name = "density"
    centre = np.add(FIRST, np.subtract(SHAPE, 1) / 2)
    grid.transform = pyopenvdb.createLinearTransform(
        [[*step, 0] for step in STEPS] + [[*(-centre @ STEPS), 1]])
    voxels = grid.getAccessor()
    for i, j, k in np.ndindex(*SHAPE):
        index = (FIRST[0] + i, FIRST[1] + j, FIRST[2] + k)
        if (i >= 5 and j == 0) or (i + 2 * j + 4 * k) % 13 == 5:
            # Not 0, so that a reader that ignores the active flags gets another film.
            voxels.setValueOff(index, 3.0)
        else:
            voxels.setValueOn(index, (2 + i + 3 * ((i * i + 3 * j + 5 * k + j * k) % 7)) / 16)
    pyopenvdb.write(str(path), grids=[grid])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    write(parser.parse_args().output)
