"""Meshes for the tests. A solid is (positions, triangles), wound outward."""

import itertools

import numpy as np


def write_obj(path, positions, triangles, normals=None, uvs=None):
    """`normals` and `uvs` have one row per position. Returns the path."""
    corner = "{0}" + ("/{0}" if uvs is not None else "/" if normals is not None else "")
    corner += "/{0}" if normals is not None else ""
    with open(path, "w") as file:
        for key, rows in (("v", positions), ("vt", uvs), ("vn", normals)):
            for row in () if rows is None else rows:
                print(key, *(f"{value:.9g}" for value in row), file=file)
        for face in triangles:
            print("f", *(corner.format(index + 1) for index in face), file=file)
    return path


def cube(low=(-1, -1, -1), high=(1, 1, 1)):
    ends = zip(np.broadcast_to(low, 3), np.broadcast_to(high, 3))
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    triangles = [triangle for a, b, c, d in faces for triangle in ((a, b, c), (a, c, d))]
    return np.array(list(itertools.product(*ends)), float), np.array(triangles)


def icosphere(center=(0, 0, 0), radius=1, subdivisions=2):
    """20 * 4^subdivisions triangles, with their corners on the sphere."""
    golden = (1 + 5 ** 0.5) / 2
    points = np.array([np.roll((0, a, b * golden), turn)
                       for turn in range(3) for a in (-1, 1) for b in (-1, 1)])
    adjacent = np.isclose(np.linalg.norm(points[:, None] - points, axis=2), 2)
    triangles = np.array([(a, b, c) if np.linalg.det(points[[a, b, c]]) > 0 else (a, c, b)
                          for a, b, c in itertools.combinations(range(12), 3)
                          if adjacent[a, b] and adjacent[b, c] and adjacent[c, a]])
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    for _ in range(subdivisions):
        sides = np.sort(np.stack([triangles, np.roll(triangles, -1, axis=1)], axis=2), axis=2)
        edges, index = np.unique(sides.reshape(-1, 2), axis=0, return_inverse=True)
        (a, b, c), (ab, bc, ca) = triangles.T, len(points) + index.reshape(-1, 3).T
        middles = points[edges].sum(axis=1)
        points = np.vstack([points, middles / np.linalg.norm(middles, axis=1, keepdims=True)])
        triangles = np.array([a, ab, ca, b, bc, ab, c, ca, bc, ab, bc, ca]).T.reshape(-1, 3)
    return np.asarray(center) + radius * points, triangles
