"""The showcase scenes render as they are, and the gallery shows each."""

import numpy as np
import pytest
from conftest import ROOT

SCENES = sorted((ROOT / "scenes/showcase").glob("*.yaml"))


def test_the_gallery_shows_every_scene():
    gallery = (ROOT / "docs/showcase.md").read_text()
    assert SCENES
    for path in SCENES:
        picture = f"images/{path.stem}.jpg"
        assert f"scenes/showcase/{path.name}" in gallery and f"({picture})" in gallery
        assert (ROOT / "docs" / picture).stat().st_size < 100_000


@pytest.mark.parametrize("path", SCENES, ids=lambda path: path.stem)
def test_renders_with_the_default_integrator(coarea, path):
    film = coarea.render(path, "--set", "camera.resolution=[24, 16]", "--passes", 64)
    assert np.isfinite(film).all() and (film > 0).mean() > 0.1
