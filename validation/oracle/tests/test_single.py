"""Single scattering against closed forms. Unless a test says otherwise, the ray is along -z."""
import numpy as np
import pytest
from scipy.integrate import quad as integrate

from .helpers import camera, henyey_greenstein, point, quad, render, sphere

THIN = 1e-9
SLAB = {"sigma_s": THIN, "bounds": {"min": [-9, -9, -5], "max": [9, 9, -1]}}
LIGHT = point([0, 2, -3])
SLAB_ANGLE = np.pi / 2


def thin_airlight(angle):
    """In thin isotropic fog: sigma_s / (4 pi) times the lit angle at the light, over its height."""
    return THIN / (4 * np.pi) * angle / 2


@pytest.mark.parametrize("shapes, angle", [
    ([], SLAB_ANGLE),
    ([sphere([0, 1, -3], 0.3)], SLAB_ANGLE - 2 * np.arcsin(0.3)),
    ([quad([-1, 1, -3.4], [2, 0, 0], [0, 0, 0.4], material="black")], SLAB_ANGLE - np.arctan(0.4)),
    ([sphere([0, 3, -3], 0.3), sphere([0, -1, -3], 0.3)], SLAB_ANGLE),
    ([quad([-1, -1, -3], [2, 0, 0], [0, 2, 0], material="black")], SLAB_ANGLE / 2),
    ([sphere([0, 0, -4], 1, "glass")], np.pi / 4),
], ids=["clear", "sphere shadow", "quad shadow", "not between", "quad in view", "sphere in view"])
def test_point_light_in_thin_fog(shapes, angle):
    film = render("L V E", 5, medium=SLAB, lights=[LIGHT], shapes=shapes)
    assert film.value / thin_airlight(angle) == pytest.approx(1, rel=1e-5)


def test_a_quad_light_is_opaque_and_dark_from_behind():
    facing_up = quad([-1, 1, -3.4], [0, 0, 0.4], [2, 0, 0], radiance=5)
    film = render("L V E", 3, medium=SLAB, lights=[LIGHT, facing_up])
    assert film.value / thin_airlight(SLAB_ANGLE - np.arctan(0.4)) == pytest.approx(1, rel=1e-4)


@pytest.mark.parametrize("g", [-0.5, 0.7])
def test_fog_is_counted_only_inside_its_box(g):
    sigma_s, sigma_a = np.array([0.2, 0.5, 0.9]), np.array([0.3, 0.1, 0])

    def integrand(s, sigma_t):
        r = np.hypot(2, s - 3)
        return henyey_greenstein(g, (3 - s) / r) * np.exp(-sigma_t * (s - 1 + r / 4)) / r**2

    medium = {"sigma_s": list(sigma_s), "sigma_a": list(sigma_a), "g": g,
              "bounds": {"min": [-9, -9, -5], "max": [9, 0.5, -1]}}
    expected = sigma_s * [integrate(integrand, 1, 5, (sigma,))[0] for sigma in sigma_s + sigma_a]
    film = render("L V E", 5, medium=medium, lights=[LIGHT])
    assert film.value[0, 0] == pytest.approx(expected, rel=1e-7)


def test_quad_light_against_its_solid_angle():
    def solid_angle(s):
        return sum(sign_x * sign_z * np.arctan(x * z / (2 * np.sqrt(4 + x * x + z * z)))
                   for sign_x, x in ((-1, 0.2), (1, 1.2))
                   for sign_z, z in ((-1, s - 3), (1, s - 2)))

    film = render("L V E", 7, medium=SLAB,
                  lights=[quad([0.2, 2, -3], [1, 0, 0], [0, 0, 1], radiance=1)])
    expected = THIN / (4 * np.pi) * integrate(solid_angle, 1, 5)[0]
    assert film.value / expected == pytest.approx(1, rel=1e-6)


def test_box_filter_and_orientation():
    """A card before the fog hides 0.3 by 0.6 of the top right pixel."""
    pixel = np.tan(np.radians(1e-3) / 2)
    card = quad([0.35 * pixel, 0.2 * pixel, -0.5], [1, 0, 0], [0, 1, 0], material="black")
    film = render("L V E", 4, camera=camera(resolution=(2, 2)), medium=SLAB, lights=[LIGHT],
                  shapes=[card])
    assert film.value[..., 0] / thin_airlight(SLAB_ANGLE) == pytest.approx(
        np.array([[1, 1 - 0.3 * 0.6], [1, 1]]), rel=1e-4)


def test_a_sphere_hides_its_exact_area():
    half_width = np.tan(np.radians(0.01) / 2)
    bead = sphere([0.1 * half_width, 0, -0.5], 0.25 * half_width)
    film = render("L V E", 6, camera=camera(fov=0.01), medium=SLAB, lights=[LIGHT], shapes=[bead])
    assert film.value / thin_airlight(SLAB_ANGLE) == pytest.approx(1 - np.pi / 16, rel=1e-6)
