"""PLY and glTF files for the tests, as bytes."""

import base64
import json
import struct

import numpy as np


def ply(positions, faces, normals=None, uvs=None, form="ascii"):
    """Also holds an element and a property that mean nothing to a mesh."""
    given = [(names, rows) for names, rows in (("x y z", positions), ("nx ny nz", normals),
                                               ("s t", uvs)) if rows is not None]
    table = np.hstack([rows for _, rows in given])
    header = ["ply", f"format {form} 1.0", "comment a test", f"element vertex {len(table)}",
              *(f"property float {name}" for names, _ in given for name in names.split()),
              "element scanner 1", "property short range", f"element face {len(faces)}",
              "property list uchar int vertex_indices", "property uchar flags", "end_header", ""]
    rows = [(f"{len(row)}f", row) for row in table] + [("h", [7])]
    rows += [(f"B{len(face)}iB", [len(face), *face, 0]) for face in faces]
    if form == "ascii":
        body = "".join(" ".join(f"{v:.9g}" for v in row) + "\n" for _, row in rows).encode()
    else:
        order = ">" if "big" in form else "<"
        body = b"".join(struct.pack(order + codes, *row) for codes, row in rows)
    return "\n".join(header).encode() + body


def gltf_parts(positions, triangles, normals=None, uvs=None, nodes=({"mesh": 0},), roots=(0,)):
    """The document, with no address for its one buffer, and that buffer."""
    if uvs is not None:
        uvs = np.array(uvs) * [1, -1] + [0, 1]  # glTF's v runs down the picture
    given = {name: np.array(rows, "<f4") for name, rows in (
        ("POSITION", positions), ("NORMAL", normals), ("TEXCOORD_0", uvs)) if rows is not None}
    views, accessors, data = [], [], b""
    for rows in (*given.values(), np.array(triangles, "<u4").ravel()):
        accessors.append({"bufferView": len(views), "count": len(rows),
                          "componentType": 5126 if rows.ndim == 2 else 5125,
                          "type": f"VEC{rows.shape[1]}" if rows.ndim == 2 else "SCALAR"})
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": rows.nbytes})
        data += rows.tobytes()
    primitive = {"attributes": {name: i for i, name in enumerate(given)}, "indices": len(given)}
    return {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": roots}], "nodes": nodes,
            "meshes": [{"primitives": [primitive]}], "accessors": accessors, "bufferViews": views,
            "buffers": [{"byteLength": len(data)}]}, data


def gltf(document, data, uri=None):
    uri = uri or "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return json.dumps({**document, "buffers": [{"byteLength": len(data), "uri": uri}]}).encode()


def glb(document, data):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    return (struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON")
            + text + struct.pack("<I4s", len(data), b"BIN") + data)
