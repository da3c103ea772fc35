"""Checked access to a YAML mapping. Every refusal names the key."""
import math
from collections.abc import Collection
from typing import Any

import numpy as np

from .arrays import Array
from .scene import Refusal


class Fields:
    def __init__(self, content: Any, path: str):
        if not isinstance(content, dict):
            raise Refusal(f"{path} must be a mapping")
        self.content, self.path = content, path

    def allow(self, *keys: str) -> "Fields":
        for key in self.content:
            if key not in keys:
                raise Refusal(f'unknown key "{key}" in {self.path} (valid: {", ".join(keys)})')
        return self

    def require(self, holds: bool | np.bool_, key: str, what: str) -> None:
        if not holds:
            raise Refusal(f"{self.path}.{key} must be {what}, not {self.content.get(key)!r}")

    def get(self, key: str, default: Any = None) -> Any:
        if key not in self.content and default is None:
            raise Refusal(f'{self.path} needs the key "{key}"')
        return self.content.get(key, default)

    def choice(self, key: str, choices: Collection[str], default: str | None = None) -> str:
        value = self.get(key, default)
        self.require(value in list(choices), key, f'one of ({", ".join(map(str, choices))})')
        return str(value)

    def entries(self, key: str) -> list["Fields"]:
        values = self.get(key, [])
        self.require(isinstance(values, list), key, "a list")
        return [Fields(value, f"{key}[{i}]") for i, value in enumerate(values)]

    def number(self, key: str, default: float | None = None) -> float:
        value = _number(self.get(key, default))
        self.require(math.isfinite(value), key, "a finite number")
        return value

    def vector(self, key: str, size: int = 3) -> Array:
        numbers = _numbers(self.get(key))
        self.require(len(numbers) == size and np.isfinite(numbers).all(), key, f"{size} numbers")
        return np.array(numbers)

    def matrix(self, key: str, height: int, width: int) -> Array:
        rows = [_numbers(row) for row in self.get(key)] if isinstance(self.get(key), list) else []
        self.require([len(row) for row in rows] == [width] * height and np.isfinite(rows).all(),
                     key, f"{height} rows of {width} numbers")
        return np.array(rows)

    def triple(self, key: str, default: float | None = None) -> Array:
        """Three numbers, or one for all three."""
        listed = isinstance(self.get(key, default), list)
        return self.vector(key) if listed else np.full(3, self.number(key, default))

    def colour(self, key: str, default: float | None = None) -> Array:
        colour = self.triple(key, default)
        self.require((colour >= 0).all(), key, "at least 0")
        return colour


def _numbers(values: Any) -> list[float]:
    return [_number(value) for value in values] if isinstance(values, list) else []


def _number(value: Any) -> float:
    """NaN if it is none. Going through text accepts 1e-3, which PyYAML reads as a string."""
    try:
        return float(str(value))
    except ValueError:
        return math.nan
