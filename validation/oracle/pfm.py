"""Colour PFM files. The file's first row is the bottom one; an array's is the top one."""
from pathlib import Path

import numpy as np

from .arrays import Array


def write(path: Path, film: Array) -> None:
    """Writes the file whole or not at all."""
    height, width, _ = film.shape
    partial = path.with_name(path.name + ".partial")
    partial.write_bytes(f"PF\n{width} {height}\n-1.0\n".encode()
                        + film[::-1].astype("<f4").tobytes())
    partial.replace(path)


def read(path: Path) -> Array:
    magic, size, scale, data = path.read_bytes().split(b"\n", 3)
    if magic != b"PF":
        raise ValueError(f"{path} is not a colour PFM file")
    width, height = map(int, size.split())
    film = np.frombuffer(data, "<f4" if float(scale) < 0 else ">f4")
    return film.reshape(height, width, 3)[::-1].astype(float)
