"""The PGR, PFM, EXR and PNG plugins."""
import json
import resource
import signal
import struct
from pathlib import Path

import numpy as np
import pytest

from conftest import ROOT
from films import films_fixture, noise, oiiotool  # noqa: F401


@pytest.mark.parametrize("extension", ["pgr", "pfm", "exr"])
def test_a_round_trip_keeps_every_byte(films, extension):
    pixels = noise(1, (70, 33, 3))
    pixels[0, :3] = [np.nan, np.inf, -0.0], [1e-42, 3e38, -1], [0, 0, 0]
    films.run("merge", films.pgr("a.pgr", pixels), "-o", f"b.{extension}")
    assert films.pixels(f"b.{extension}").tobytes() == pixels.tobytes()


def partly_black(seed):
    """Rows that an EXR compresses, among rows that it does not, in more than one band."""
    pixels = noise(seed, (300, 40, 3))
    pixels[::3, 5:], pixels[100:110] = 0, 0
    return pixels


def test_an_exr_stores_black_in_little_room(films):
    images = [partly_black(1), partly_black(2)]
    films.run("merge", *films.runs("run", images), "-o", "a.exr")
    assert Path("a.exr").stat().st_size < 0.8 * 3 * images[0].nbytes
    oiiotool("a.exr", "--ch", "R=group1.R,G=group1.G,B=group1.B", "--eraseattrib", "coarea:.*",
             "--compression", "none", "-o", "theirs.exr")
    assert films.pixels("theirs.exr").tobytes() == images[1].tobytes()
    films.run("merge", "a.exr", "-o", "b.exr")
    assert Path("b.exr").read_bytes() == Path("a.exr").read_bytes()


@pytest.mark.parametrize("steps", [
    "--compression rle --origin -5-7 --fullpixels", "--compression piz", "--compression zip",
    "--compression rle --tile 16 48", "--compression rle --dup --siappend"])
def test_a_full_exr_that_another_tool_saved_stays_full(films, steps):
    films.run("merge", *films.runs("run", [partly_black(1), partly_black(2)]), "-o", "a.exr")
    oiiotool("a.exr", *steps.split(), "-o", "b.exr")
    films.run("merge", "b.exr", "-o", "c.exr")
    assert Path("c.exr").read_bytes() == Path("a.exr").read_bytes()


@pytest.mark.parametrize("job", ["stats", "variance"])  # the first reads only the mean
@pytest.mark.parametrize("size", [-1, 0, 7, 10**6])
def test_an_exr_with_a_damaged_row_is_refused(films, job, size):
    films.run("merge", *films.runs("run", [partly_black(1), partly_black(2)]), "-o", "a.exr")
    data = bytearray(Path("a.exr").read_bytes())
    struct.pack_into("<i", data, data.index(struct.pack("<2i", 290, 9 * 40 * 4)) + 4, size)
    Path("b.exr").write_bytes(data)
    assert "b.exr: truncated or damaged" in films.refusal(job, "b.exr")


def test_an_exr_keeps_a_layer_with_a_long_name(films):
    name, stored = "plugin." + "é" * 40, ROOT / "validation/stored/film-1.exr"
    data = json.dumps({**films.attribute(stored, "film"), "layers": [name]})
    images = ["", *(f"group{g}." for g in range(4)), f"layer.{name}."]
    oiiotool(stored, "--evaloff", "--sattrib", "coarea:film", data, "--chnames",
             ",".join(image + c for image in images for c in "RGB"), "-o", "a.exr")
    assert films.run("merge", "a.exr", "-o", "b.exr").stderr == ""
    oiiotool("--fail", 0, "a.exr", "b.exr", "--diff")
    assert films.json("stats", "b.exr")["replicas"] == 6


def test_an_exr_of_integers_runs_from_0_to_1(films):
    oiiotool("--pattern", "constant:color=0.25", "4x4", 3, "-d", "uint32", "-o", "a.exr")
    assert films.json("stats", "a.exr")["mean_rgb"] == [0.25] * 3


def test_a_deep_exr_is_refused(films):
    oiiotool("--pattern", "constant:color=1", "4x4", 5, "--chnames", "R,G,B,A,Z", "--deepen",
             "-o", "a.exr")
    assert "deep image" in films.refusal("stats", "a.exr")


def test_pgr_invents_no_pass_count(films):
    films.run("merge", films.pfm("a.pfm", noise(1)), "-o", "b.pgr")
    assert films.json("stats", "b.pgr")["passes"] is None


@pytest.mark.parametrize("scale", [-1, 1, -2, 0.5])
def test_pfm_in_either_byte_order_and_grey(films, scale):
    pixels = noise(1)
    assert np.array_equal(films.pixels(films.pfm("a.pfm", pixels, scale)), pixels * abs(scale))
    grey = films.pixels(films.pfm("grey.pfm", pixels[..., 0], scale))
    assert np.array_equal(grey, pixels[..., [0, 0, 0]] * abs(scale))


@pytest.mark.parametrize("data, cause", [
    (b"P6\n1 1\n255\nabc", "not a PFM"), (b"PF\n2 2", "truncated"),
    (b"PF\n1 1\n0\n" + bytes(12), "scale other than 0"), (b"PF\n-1 1\n-1\n ", "-1 x 1"),
    (b"PF\n99999 99999\n-1\n" + bytes(12), "truncated"), (b"Pf\n1 1\n-1\n" + bytes(8), "too long")])
def test_a_bad_pfm_is_refused(films, data, cause):
    Path("a.pfm").write_bytes(data)
    assert cause in films.refusal("stats", "a.pfm")


def test_a_full_exr_opens_elsewhere_and_survives_a_round_trip(films):
    images = [noise(seed) for seed in range(6)]
    films.full("a.exr", images, [3, 3, 2, 2, 2, 2], seed=7, transport="L V E")
    films.run("merge", "a.exr", "-o", "b.exr")
    assert films.channels("b.exr") == pytest.approx(films.pixels("a.exr"), abs=1e-8)
    assert np.array_equal(films.channels("b.exr", "group3."), films.channels("a.exr", "group3."))
    assert films.attribute("b.exr", "film") == films.attribute("a.exr", "film")
    assert films.attribute("b.exr", "metadata") == {"seed": 7, "transport": "L V E", "passes": 14}


def test_a_render_keeps_its_error_data_and_metadata(films):
    scene = ROOT / "validation/scenes/single-quad.yaml"
    for seed in [1, 2]:
        films.coarea("render", scene, "-i", "brute", "--passes", 13, "--replicas", 6,
                     "--seed", seed, "-o", f"{seed}.exr", "-o", f"{seed}.pgr")
    assert films.run("hash", "1.exr").stdout == films.run("hash", "1.pgr").stdout
    films.run("merge", "1.exr", "2.exr", "-o", "both.exr")
    one, two, both = (films.attribute(f"{name}.exr", "film") for name in [1, 2, "both"])
    assert both["passes"] == [3, 2, 2, 2, 2, 2] * 2
    weights = sorted(one["largest_weights"] + two["largest_weights"], reverse=True)
    assert weights and both["largest_weights"] == weights[:256]
    metadata = films.json("stats", "both.exr", "--metadata")["metadata"]
    assert metadata["integrator"]["type"] == "brute" and "fingerprint" in metadata


@pytest.mark.parametrize("steps", [
    "", "--tile 16 16", "--ch R,G,B,A=0.5,Z=9.0,albedo.R=2.0,albedo.G=2.0,albedo.B=2.0",
    "--chnames main.R,main.G,main.B", "--origin +5+7 --fullpixels --tile 16 16",
    "--origin -5-7 --fullpixels",
    "--ch V.Albedo.R=2.0,V.Albedo.G=2.0,V.Albedo.B=2.0,V.Combined.R=R,V.Combined.G=G,"
    "V.Combined.B=B"])
def test_another_renderers_half_float_exr(films, steps):
    pixels = noise(1, (40, 35, 3)).astype(np.float16)
    films.run("merge", films.pgr("a.pgr", pixels), "-o", "ours.exr")
    oiiotool("ours.exr", "--eraseattrib", "coarea:.*", *steps.split(), "-d", "half", "-o", "a.exr")
    assert np.array_equal(films.pixels("a.exr"), pixels)


def test_a_data_window_lies_in_its_display_window(films):
    oiiotool("--pattern", "constant:color=2", "4x3+8+1", 1, "--fullsize", "10x6+0+0",
             "--attrib", "samplesPerPixel", 64, "-o", "a.exr")
    expected = np.zeros((6, 10, 3))
    expected[1:4, 8:] = 2
    assert np.array_equal(films.pixels("a.exr"), expected)
    assert films.json("stats", "a.exr")["passes"] == 64


def test_an_exr_without_a_picture_lists_its_channels(films):
    oiiotool("--pattern", "constant", "4x4", 2, "--chnames", "U,V", "-o", "a.exr")
    assert "it has: U, V" in films.refusal("stats", "a.exr")


def test_a_later_version_is_refused(films):
    oiiotool(films.full("a.exr", [noise(1), noise(2)]), "--attrib", "coarea:version", 2,
             "-o", "b.exr")
    assert "version 2, and this program reads version 1" in films.refusal("stats", "b.exr")


@pytest.mark.parametrize("edit", ["--mulc 1.01", "--ch R,G,B", "--resize 16x12"])
def test_an_edited_exr_loses_its_error_data(films, edit):
    oiiotool(films.full("a.exr", [noise(1), noise(2)]), *edit.split(), "-o", "b.exr")
    assert films.json("stats", "a.exr")["replicas"] == 2
    assert films.json("stats", "b.exr")["replicas"] == 1
    assert "read as a bare film" in films.run("stats", "b.exr").stderr


@pytest.mark.parametrize("kept", [0.01, 0.7, 0.999])
def test_a_truncated_exr_is_refused(films, kept):
    data = Path(films.full("a.exr", [noise(1), noise(2)])).read_bytes()
    Path("b.exr").write_bytes(data[:int(kept * len(data))])
    assert "b.exr: truncated" in films.refusal("stats", "b.exr")


@pytest.mark.parametrize("extension", ["pgr", "pfm", "exr", "png"])
@pytest.mark.parametrize("share", [0.3, 1])
def test_running_out_of_space_is_an_error_and_leaves_no_file(films, extension, share):
    films.run("merge", films.pgr("a.pgr", noise(1, (90, 90, 3))), "-o", f"whole.{extension}")
    room = int(share * Path(f"whole.{extension}").stat().st_size) - 1
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    # A blocked signal stays blocked in the child, whose write then fails as on a full disk.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGXFSZ])
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        message = films.refusal("merge", "a.pgr", "-o", f"b.{extension}")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGXFSZ])
    assert "cannot write: File too large" in message
    assert {file.name for file in Path().iterdir()} == {"a.pgr", f"whole.{extension}"}


def picture(films, pixels, *options):
    films.run("png", films.pgr("a.pgr", pixels), *options)
    return np.rint(255 * films.channels("a.png"))


def test_png_without_tone_mapping_is_srgb(films):
    pixels = np.array([[[0, 0.002, 0.18], [0.5, 1, 7], [-1, 0, 0], [0, np.nan, 0]]])
    assert picture(films, pixels, "--tone", "none").tolist() == [
        [[0, 7, 118], [188, 255, 255], [0, 0, 0], [255, 0, 255]]]
    assert picture(films, pixels, "--tone", "none", "--exposure", "-1", "--crop", "1,0,1,1"
                   ).tolist() == [[[137, 188, 255]]]
    assert "holds no radiance" in films.refusal("stats", "a.png")
    assert "not within the 4 x 1 film" in films.refusal("png", "a.pgr", "--crop", "3,0,2,1")


def test_png_exposure_shows_fog_and_caustic_whatever_surrounds_them(films):
    pixels = np.zeros((60, 60, 3))
    pixels[:30, :30], pixels[10, :30] = 0.01, 1
    tight = picture(films, pixels[:30, :30])
    assert 50 < tight[0, 0, 0] < 120 and 200 < tight[10, 0, 0] < 250
    pixels[50, 50] = 1e6
    assert np.abs(picture(films, pixels * 2.0**-40)[:30, :30] - tight).max() <= 1
    assert not picture(films, pixels * 0).any()
