"""Reads the part of the scene format that the oracle covers, and refuses the rest."""
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import]

from .fields import Fields
from .scene import Camera, Medium, QuadLight, Refusal, Scene, Source, pinhole
from .shapes import Box, Quad, Shape, Sphere
from .vdb import load_grid

MATERIAL_KEYS = {"diffuse": "albedo", "mirror": "reflectance", "dielectric": "ior"}


def load(path: Path) -> Scene:
    try:
        return parse(yaml.safe_load(path.read_bytes()), path.parent)
    except (OSError, yaml.YAMLError) as error:
        raise Refusal(f"cannot read the scene: {error}") from error


def parse(document: Any, folder: Path = Path()) -> Scene:
    """Files are relative to `folder`."""
    root = Fields(document, "scene").allow(
        "transport", "camera", "medium", "materials", "shapes", "lights")
    named = Fields(root.get("materials", {}), "materials").content
    materials = {name: _material(Fields(named[name], f"materials.{name}")) for name in named}
    made_of = {_shape(entry): materials[entry.choice("material", materials)]
               for entry in root.entries("shapes")}
    lights = [_light(entry) for entry in root.entries("lights")]
    scene = Scene(
        camera=_camera(Fields(root.get("camera"), "camera")),
        medium=_medium(Fields(root.get("medium"), "medium"), folder),
        shapes=[*made_of, *(light.quad for light in lights if light.quad)],
        glass={shape: material.number("ior") for shape, material in made_of.items()
               if material.get("type") == "dielectric"},
        has_mirror=any(material.get("type") == "mirror" for material in made_of.values()),
        lights=lights,
        transport=str(root.get("transport")) if "transport" in root.content else None)
    _check_placement(scene)
    return scene


def _camera(fields: Fields) -> Camera:
    fields.allow("type", "position", "look_at", "up", "fov", "resolution")
    fields.choice("type", ["pinhole"], "pinhole")
    fov, size = fields.number("fov"), fields.vector("resolution", 2)
    fields.require(0 < fov < 180, "fov", "between 0 and 180")
    fields.require(((size >= 1) & (size % 1 == 0)).all(), "resolution", "positive whole numbers")
    return pinhole(fields.vector("position"), fields.vector("look_at"), fields.vector("up"),
                   fov, int(size[0]), int(size[1]))


def _medium(fields: Fields, folder: Path) -> Medium:
    fields.allow("sigma_s", "sigma_a", "g", "bounds", "grid")
    sigma_s, g = fields.colour("sigma_s"), fields.number("g", 0)
    fields.require(sigma_s.any(), "sigma_s", "positive in some channel")
    fields.require(-1 < g < 1, "g", "between -1 and 1")
    box = None
    if "bounds" in fields.content:
        bounds = Fields(fields.get("bounds"), "medium.bounds").allow("min", "max")
        box = Box(bounds.vector("min"), bounds.vector("max"))
        bounds.require((box.low < box.high).all(), "max", "above min on every axis")
    grid = None
    if "grid" in fields.content:
        grid = load_grid(Fields(fields.get("grid"), "medium.grid"), folder)
    return Medium(sigma_s, sigma_s + fields.colour("sigma_a", 0), g, box, grid)


def _material(fields: Fields) -> Fields:
    key = MATERIAL_KEYS[fields.choice("type", MATERIAL_KEYS)]
    fields.allow("type", key).colour(key)
    return fields


def _quad(fields: Fields) -> Quad:
    quad = Quad(fields.vector("corner"), fields.vector("u"), fields.vector("v"))
    fields.require(quad.normal.any(), "v", "such that u x v is not zero")
    return quad


def _shape(fields: Fields) -> Shape:
    if fields.choice("type", ["sphere", "quad"]) == "quad":
        return _quad(fields.allow("type", "corner", "u", "v", "material"))
    fields.allow("type", "center", "radius", "material")
    fields.require(fields.number("radius") > 0, "radius", "positive")
    return Sphere(fields.vector("center"), fields.number("radius"))


def _light(fields: Fields) -> Source | QuadLight:
    if fields.choice("type", ["point", "quad"]) == "quad":
        fields.allow("type", "corner", "u", "v", "radiance")
        return QuadLight(_quad(fields), fields.colour("radiance"))
    fields.allow("type", "position", "intensity")
    return Source(fields.vector("position"), fields.colour("intensity"))


def _check_placement(scene: Scene) -> None:
    points = [light.position for light in scene.lights if isinstance(light, Source)]
    quads = [light.quad for light in scene.lights if light.quad]
    if any((point == scene.camera.position).all() for point in points):
        raise Refusal("a point light is at the camera; move one of them")
    for sphere in (shape for shape in scene.shapes if isinstance(shape, Sphere)):
        if (any(sphere.distance(point) <= 0 for point in [scene.camera.position, *points])
                or any(quad.distance(sphere.center) <= sphere.radius for quad in quads)):
            raise Refusal("the camera and the lights must lie outside every sphere")
