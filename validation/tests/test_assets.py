"""Meshes and pictures, as a scene reads them from files."""

import struct
import subprocess
import zlib

import numpy as np
import pytest

from mesh_files import glb, gltf, gltf_parts, ply
from meshes import cube, icosphere, write_obj

BOM = b"\xef\xbb\xbf"
BINARY = "binary_little_endian"
CAMERA = {"position": [0.5, 0.8, 5], "look_at": [0, 0, 0], "fov": 40, "resolution": [24, 24]}
RUN = ("-i", "brute", "--passes", 4, "--threads", 1)


def lit(file, albedo=0.8):
    return {"camera": CAMERA, "transport": "A D E",
            "materials": {"paint": {"type": "diffuse", "albedo": albedo}},
            "shapes": [{"type": "mesh", "file": file, "material": "paint"}],
            "lights": [{"type": "quad", "corner": [-9, -3, 6], "u": [0, 18, 0], "v": [18, 0, 0],
                        "radiance": 1}]}


def glowing(file):
    """Shows only the fronts of the triangles."""
    return {"camera": CAMERA, "transport": "A E",
            "lights": [{"type": "mesh", "file": file, "radiance": 1}]}


def save(coarea, name, data):
    (coarea.folder / name).write_bytes(data)
    return name


def obj(coarea, *mesh):
    return write_obj(coarea.folder / "mesh.obj", *mesh).read_bytes()


def refusal(coarea, scene):
    return coarea("render", coarea.write("scene.yaml", scene), *RUN, status=2).stderr


def assert_same(film, expected):
    assert expected.mean() > 0.01
    np.testing.assert_allclose(film, expected, atol=1e-4)


def test_every_format_gives_the_same_film_of_a_smooth_textured_mesh(coarea):
    positions, triangles = icosphere(radius=1.5, subdivisions=1)
    mesh = positions, triangles, positions * [1, 3, 2], 0.5 + positions[:, :2] / 4
    texels = np.random.default_rng(1).random((4, 4, 3)).astype("<f4")
    texture = {"file": save(coarea, "paint.pfm", b"PF\n4 4\n-1\n" + texels.tobytes())}
    document, data = gltf_parts(*mesh)
    save(coarea, "côté one.bin", data)
    files = {"text.ply": ply(*mesh), "little.ply": ply(*mesh, form=BINARY),
             "big.PLY": ply(*mesh, form="binary_big_endian"), "inline.gltf": gltf(document, data),
             "beside.gltf": gltf(document, data, "c%C3%B4t%C3%A9%20one.bin"),
             "whole.GLB": glb(document, data)}

    expected = coarea.render(lit(save(coarea, "a.obj", obj(coarea, *mesh)), texture), *RUN)
    for name, content in files.items():
        assert_same(coarea.render(lit(save(coarea, name, content), texture), *RUN), expected)
    flat = save(coarea, "flat.obj", obj(coarea, positions, triangles, None, mesh[3]))
    assert abs(coarea.render(lit(flat, texture), *RUN) - expected).max() > 0.02


def test_text_as_people_save_it_gives_the_same_film(coarea):
    plain, text = obj(coarea, *cube()), ply(*cube())
    vertices, faces = plain[:plain.index(b"f")], plain[plain.index(b"f"):]
    files = {
        "Théière à thé.OBJ": BOM + plain.replace(b"\n", b"\r\n"),
        "returns.obj": b"# a cube\r" + plain.replace(b"\n", b"\r"),
        "loose.obj": plain.replace(b" ", b" \t").replace(b"\n", b" # 1 2\n\n  ").rstrip(),
        "continued.obj": plain.replace(b" 1 ", b" 1 \\\n"),
        "more.obj": b"mtllib none.mtl\no a\nusemtl b\ns 1\n" + plain + b"l 1 2\np 3\n",
        "coloured.obj": vertices.replace(b"\n", b" 0.5 0.5 0.5\n") + faces,
        "faces-first.obj": faces + vertices,
        "relative.obj": obj(coarea, cube()[0], cube()[1] - 9),
        "one-normal.obj": b"vn 0 0 -1\n" + plain + b"f 1//1 3//1 7//1\n",
        "windows.ply": BOM + text.replace(b"\n", b"\r\n").rstrip(),
        "floats.ply": text.replace(b"\n3 ", b"\n3.0 ").replace(b" 5 ", b" 5.0e0 "),
        "marked.gltf": BOM + gltf(*gltf_parts(*cube())),
    }
    expected = coarea.render(lit(save(coarea, "plain.obj", plain)), *RUN)
    for name, content in files.items():
        assert_same(coarea.render(lit(save(coarea, name, content)), *RUN), expected)


def test_a_binary_ply_may_start_with_a_line_feed(coarea):
    positions, triangles = cube()
    positions[0, 0] = struct.unpack("<f", b"\n\x00\x80\xbf")[0]
    file = save(coarea, "a.ply", ply(positions, triangles, form=BINARY))
    expected = coarea.render(lit(save(coarea, "a.obj", obj(coarea, positions, triangles))), *RUN)
    assert_same(coarea.render(lit(file), *RUN), expected)


@pytest.mark.parametrize("size", [1, 1e-4])
def test_concave_polygons_keep_their_outline_and_their_front(coarea, size):
    bracket = [(0, -1), (0, 0), (-1, 0), (-1, -1.5), (1, -1.5), (1, -1)]
    dart = [(-1, 0.2), (0, 1), (1, 0.2), (0, 1.2)]
    positions = np.array([(x, y, 0) for x, y in bracket + dart]) * size
    polygons = [(5, 0, 1, 2, 3, 4), (6, 7, 8, 9)]
    triangles = [(0, 1, 2), (0, 2, 3), (0, 3, 4), (0, 4, 5), (6, 7, 9), (7, 8, 9)]

    def film(name, content):
        scene = glowing(save(coarea, name, content))
        scene["lights"][0]["scale"] = 1 / size
        return coarea.render(scene, *RUN)

    expected = film("cut.obj", obj(coarea, positions, triangles))
    assert_same(film("whole.obj", obj(coarea, positions, polygons)), expected)
    assert_same(film("whole.ply", ply(positions, polygons)), expected)


def test_a_notch_stays_open_whichever_corner_comes_first(coarea):
    outline = [(0, 0), (1, 0), (2, 0), (3, 0), (3, 1), (3, 2), (2, 2), (2, 1), (1, 1), (1, 2),
               (0, 2), (0, 1)]
    positions = np.array([(x - 1.5, y - 1, 0) for x, y in outline])
    squares = [(0, 1, 8, 11), (1, 2, 7, 8), (2, 3, 4, 7), (7, 4, 5, 6), (11, 8, 9, 10)]
    expected = coarea.render(glowing(save(coarea, "a.obj", obj(coarea, positions, squares))), *RUN)
    for first in range(12):
        file = save(coarea, "a.obj", obj(coarea, positions, [np.roll(range(12), -first)]))
        assert_same(coarea.render(glowing(file), *RUN), expected)


def test_gltf_nodes_place_each_instance_and_a_mirror_keeps_its_front(coarea):
    positions, triangles = icosphere((0.8, 0.2, 0), 0.6, 0)
    normals = positions - (0.8, 0.2, 0)
    quarter_turn = [0, 0, 0.5 ** 0.5, 0.5 ** 0.5]
    nodes = [{"children": [1, 2], "rotation": quarter_turn, "translation": [0.3, 0, 0]},
             {"mesh": 0}, {"mesh": 0, "scale": [-1, 2, 1]}, {"mesh": 0}]  # the last is in no scene
    file = save(coarea, "a.glb", glb(*gltf_parts(positions, triangles, normals, nodes=nodes)))

    turn = np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]])
    placed = save(coarea, "a.obj", obj(
        coarea, np.vstack([positions, positions * [-1, 2, 1]]) @ turn + [0.3, 0, 0],
        np.vstack([triangles, triangles[:, ::-1] + len(positions)]),
        np.vstack([normals, normals / [-1, 2, 1]]) @ turn))
    for scene in lit, glowing:
        assert_same(coarea.render(scene(file), *RUN), coarea.render(scene(placed), *RUN))


TRIANGLE = b"v 0 0 0\nv 1 0 0\nv 0 1 0\n"
POSITIONS, TRIANGLES = cube()
DOCUMENT, DATA = gltf_parts(*cube())
NOT_FINITE = np.where(POSITIONS > 0, np.nan, POSITIONS)
QUANTISED = [{**DOCUMENT["accessors"][0], "componentType": 5122}, DOCUMENT["accessors"][1]]
HIDDEN = {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": False}}}
BAD_FILES = {
    "empty.obj": (b"", "no triangles"),
    "lines.obj": (TRIANGLE + b"l 1 2 3\n", "no triangles"),
    "cut.obj": (TRIANGLE + b"f 1 2", "line 4: truncated"),
    "short.obj": (b"v 0 0\n" + TRIANGLE + b"f 1 2 3\n", "line 1: truncated"),
    "nan.obj": (TRIANGLE + b"v 0 nan 0\nf 1 2 4\n", 'line 4: "nan" is not a finite number'),
    "comma.obj": (b"v 0,5 0 0\n" + TRIANGLE, 'line 1: "0,5" is not a finite number'),
    "beyond.obj": (TRIANGLE + b"f 1 2 4\n", "line 4: a face names vertex 4"),
    "before.obj": (TRIANGLE + b"f 1 2 -4\n", "line 4: a face names vertex -4"),
    "zero.obj": (TRIANGLE + b"f 0 1 2\n", "line 4: a face names vertex 0"),
    "normal.obj": (TRIANGLE + b"f 1//1 2//1 3//1\n", "line 4: a face names normal 1"),
    "other.ply": (TRIANGLE, "not a PLY file"),
    "header.ply": (ply(*cube())[:60], "truncated: it ends within its header"),
    "text.ply": (ply(*cube())[:-10], "truncated: it ends in face 12 of 12"),
    "binary.ply": (ply(*cube(), form=BINARY)[:-1], "truncated: it ends in face 12 of 12"),
    "points.ply": (ply(POSITIONS, []), "no triangles"),
    "lines.ply": (ply(POSITIONS, [(0, 1)]), "no triangles"),
    "beyond.ply": (ply(POSITIONS, TRIANGLES + 1), "a face names vertex 8"),
    "fraction.ply": (ply(POSITIONS, TRIANGLES / 2), "has a fraction in face 1"),
    "nan.ply": (ply(NOT_FINITE, TRIANGLES, form=BINARY), "not finite"),
    "cut.glb": (glb(DOCUMENT, DATA)[:-9], "truncated"),
    "nan.glb": (glb(*gltf_parts(NOT_FINITE, TRIANGLES)), "not finite"),
    "beyond.glb": (glb(*gltf_parts(POSITIONS, TRIANGLES + 1)), "a face names a vertex"),
    "quantised.glb": (glb({**DOCUMENT, "accessors": QUANTISED}, DATA), "POSITION is quantised"),
    "instanced.glb": (glb({**DOCUMENT, "extensionsUsed": ["EXT_mesh_gpu_instancing"]}, DATA),
                      "EXT_mesh_gpu_instancing"),
    "required.glb": (glb({**DOCUMENT, "extensionsRequired": ["EXT_new"]}, DATA), "EXT_new"),
    "hidden.glb": (glb({**DOCUMENT, "nodes": [HIDDEN]}, DATA), "hidden nodes"),
    "cut.gltf": (gltf(DOCUMENT, DATA)[:-9], "truncated"),
    "alone.gltf": (gltf(DOCUMENT, DATA, "lost.bin"), "lost.bin"),
    "film.pgr": (b"PGR1", "does not hold a mesh"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_mesh_is_refused_with_its_name_and_the_cause(coarea, name):
    content, cause = BAD_FILES[name]
    message = refusal(coarea, lit(save(coarea, name, content)))
    assert name in message and cause in message


def png(codes, colour_type, depth=8, palette=None, interlaced=False):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(
            ">I", zlib.crc32(kind + data))

    lines = [codes[0, :1], codes[0, 1:], codes[1]] if interlaced else codes  # of 2 x 2 pixels
    rows = b"".join(b"\0" + row.astype(f">u{depth // 8}").tobytes() for row in lines)
    size = struct.pack(">2I5B", codes.shape[1], len(codes), depth, colour_type, 0, 0, interlaced)
    colours = b"" if palette is None else chunk(b"PLTE", palette.astype("u1").tobytes())
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", size) + colours
            + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


def sky(file):
    """Each of the four pixels sees one quarter of the picture, near its middle."""
    return {"camera": {"position": [0, 0, 0], "look_at": [0, 0, -1], "fov": 20,
                       "resolution": [2, 2]},
            "transport": "A E", "lights": [{"type": "environment", "file": file}]}


def decoded(values):
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


CODES = np.array([[[255, 128, 3], [10, 200, 90]], [[60, 0, 170], [188, 188, 30]]])
GREY, ALPHA = CODES[..., :1], np.array([[[0], [40]], [[128], [255]]])


@pytest.mark.parametrize("content, coded", [
    (png(CODES, 2), CODES / 255),
    (png(CODES * 251, 2, 16), CODES * 251 / 65535),
    (png(np.dstack([CODES, ALPHA]), 6), CODES / 255),
    (png(GREY, 0), GREY / 255),
    (png(np.dstack([GREY, ALPHA]), 4), GREY / 255),
    (png(np.arange(4).reshape(2, 2), 3, palette=CODES), CODES / 255),
    (png(CODES, 2, interlaced=True), CODES / 255),
], ids=["colour", "16 bits", "alpha", "grey", "grey and alpha", "palette", "interlaced"])
def test_a_png_is_decoded_from_srgb(coarea, content, coded):
    film = coarea.render(sky(save(coarea, "sky.png", content)), *RUN)
    np.testing.assert_allclose(film, decoded(coded) * np.ones(3), atol=1e-6)


def test_other_pictures_keep_their_values_and_a_cut_one_is_refused(coarea):
    save(coarea, "sky.png", png(CODES.repeat(16, 0).repeat(16, 1), 2))
    subprocess.run(["oiiotool", "sky.png", "--attrib", "jpeg:subsampling", "4:4:4",
                    "--compression", "jpeg:100", "-o", "sky.jpg", "-o", "sky.JPEG", "--mulc", "8",
                    "-d", "float", "--compression", "zip", "-o", "sky.exr", "-o", "sky.hdr"],
                   cwd=coarea.folder, check=True)
    for name, expected, tolerance in [
            ("sky.jpg", decoded(CODES / 255), 0.02), ("sky.JPEG", decoded(CODES / 255), 0.02),
            ("sky.exr", CODES / 255 * 8, 1e-5), ("sky.hdr", CODES / 255 * 8, 0.07)]:
        np.testing.assert_allclose(coarea.render(sky(name), *RUN), expected, atol=tolerance)
    for name in "sky.jpg", "sky.exr", "sky.hdr", "sky.png":
        cut = save(coarea, "cut-" + name, (coarea.folder / name).read_bytes()[:-30])
        assert f"{cut}: truncated" in refusal(coarea, sky(cut))
    upward = (coarea.folder / "sky.hdr").read_bytes().replace(b"\n-Y ", b"\n+Y ", 1)
    assert "order -Y +X" in refusal(coarea, sky(save(coarea, "upward.hdr", upward)))
    padded = (coarea.folder / "sky.jpg").read_bytes().replace(b"\xff\xdb", b"\0\0\xff\xdb", 1)
    assert "save it again as PNG" in refusal(coarea, sky(save(coarea, "padded.jpg", padded)))


@pytest.mark.parametrize("name", ["film.obj", "film.jpg", "film.tiff", "film"])
def test_an_output_that_cannot_hold_a_film_is_refused_before_rendering(coarea, name):
    scene = coarea.write("scene.yaml", glowing(save(coarea, "a.obj", obj(coarea, *cube()))))
    message = coarea("render", scene, "-i", "brute", "--time", 60, "-o", "first.pgr", "-o", name,
                     status=2).stderr
    assert ": exr, pfm, pgr, png" in message and "ply" not in message
    assert not (coarea.folder / "first.pgr").exists()
