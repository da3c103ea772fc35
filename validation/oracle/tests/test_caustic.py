import numpy as np
import pytest
from scipy.stats import qmc

from oracle.ball import Branch, fresnel
from oracle.load import parse
from oracle.quadrature import gauss
from oracle.solve import solve

from .helpers import MATERIALS, camera, document, henyey_greenstein, point, quad, render, sphere


def test_fresnel_at_normal_incidence_and_at_brewsters_angle():
    assert fresnel(np.array([0, np.arctan(1.5)]), 1.5) == pytest.approx(
        [0.04, ((1.5**2 - 1) / (1.5**2 + 1))**2 / 2])


def test_branches_share_out_the_solid_angle_of_the_ball():
    nodes, weights = gauss(40)
    total = sum(weights @ Branch(1, 1.5, 3, chords, chords == 4).weight(nodes * np.pi / 2)
                for chords in range(5))
    assert total * np.pi / 2 == pytest.approx(1 - np.sqrt(8) / 3, rel=1e-12)


def test_paraxial_rays_meet_where_the_thick_lens_formula_says():
    focal_length = 1.5 / (2 * 0.5)
    path = Branch(1, 1.5, 6, 1, False).path(np.array([1e-4]))
    focus = path.exit_point - path.exit_direction * path.exit_point.imag / path.exit_direction.imag
    assert focus.real == pytest.approx(1 / (1 / focal_length - 1 / 6), rel=1e-6)


def test_the_primary_rainbow_is_at_42_degrees():
    path = Branch(1, 4 / 3, 1e9, 2, False).path(np.linspace(0, np.pi / 2, 2000))
    assert np.degrees(np.arccos(-path.exit_direction.real)).max() == pytest.approx(42.03, abs=0.01)


@pytest.mark.parametrize("light", [
    point([0.2, 4, -3]), quad([0, 4, -3], [0.1, 0.05, 0], [0, 0, 0.1], radiance=1),
], ids=["point", "quad"])
def test_a_ball_of_index_1_outside_the_fog_changes_nothing(light):
    """This sets the integral over light rays against the one over camera rays."""
    blockers = [sphere([0.3, 3.3, -3], 0.1),
                quad([-0.6, 0.2, -3.2], [0.5, 0, 0], [0, -0.3, 0.5], material="black")]
    scene = dict(
        camera=camera(40, (4, 3)), lights=[light],
        materials={**MATERIALS, "glass": {"type": "dielectric", "ior": 1}},
        medium={"sigma_s": [0.2, 0.4, 0.6], "sigma_a": 0.1, "g": 0.4,
                "bounds": {"min": [-2, -2, -5], "max": [2, 1.2, -1]}})
    without = render("L V E", 5, shapes=blockers, **scene)
    film = render("L S* V E", 5, shapes=[sphere([0, 2.3, -3], 0.5, "glass"), *blockers], **scene)
    assert film.value == pytest.approx(without.value, rel=1e-3)


@pytest.mark.parametrize("x", [0, 0.3], ids=["on the axis", "off the axis"])
def test_rays_that_pass_through_a_camera_in_fog(x):
    """The same identity, with the camera in the middle of the light that crossed the ball."""
    scene = dict(
        camera=camera(40, (4, 3)), lights=[point([0, 4, 0])],
        materials={"glass": {"type": "dielectric", "ior": 1}},
        medium={"sigma_s": 0.3, "g": 0.4, "bounds": {"min": [-2, -2, -5], "max": [2, 1.2, 1]}})
    film = render("L S* V E", 7, shapes=[sphere([x, 2.3, 0], 0.5, "glass")], **scene)
    assert film.value == pytest.approx(render("L V E", 5, **scene).value, rel=1e-3)


def test_against_photons_traced_with_vector_optics():
    """Follows reflections and refractions in 3D, and drops points along each ray that leaves."""
    text = document("ball-point")
    text["camera"]["resolution"] = [4, 3]
    text["shapes"] = text["shapes"][:1]
    text["medium"]["bounds"] = {"min": [-3, -2, -2], "max": [3, 2, 2]}
    scene = parse(text)
    (ball,), (light,), eye, fog = scene.shapes, scene.lights, scene.camera, scene.medium

    def dot(a, b):
        return (a * b).sum(axis=1, keepdims=True)

    def refract(direction, normal, ratio):
        cosine = -dot(direction, normal)
        inside = np.sqrt(1 - ratio**2 * (1 - cosine**2))
        return ratio * direction + (ratio * cosine - inside) * normal

    def deposit(origin, direction, power):
        t = 6 * samples[:, 2:]
        x = origin + t * direction
        r = np.linalg.norm(eye.position - x, axis=1, keepdims=True)
        to_eye = (eye.position - x) / r
        along = dot(ball.center - x, to_eye)
        hidden = (along > 0) & (dot(ball.center - x, ball.center - x) - along**2 < ball.radius**2)
        seen = ~hidden[:, 0] & (abs(x) < [3, 2, 2]).all(axis=1)
        with np.errstate(over="ignore"):
            value = (power * 6 * fog.sigma_s * henyey_greenstein(fog.g, dot(direction, to_eye))
                     * np.exp(-fog.sigma_t * (t + (2 - x[:, 2:]) / to_eye[:, 2:]))
                     / (r**2 * dot(-to_eye, eye.forward)**3 * eye.pixel_area))
        column, row = eye.project(x[seen])
        return np.dstack([np.histogram2d(row, column, (range(4), range(5)), weights=channel)[0]
                          for channel in value[seen].T])

    # Entry points are uniform over the ball, and count where they face the light.
    samples = qmc.Sobol(3, seed=1).random_base2(20)
    z, phi = 2 * samples[:, 0] - 1, 2 * np.pi * samples[:, 1]
    radial = np.sqrt(1 - z * z)
    normal = np.column_stack([radial * np.cos(phi), radial * np.sin(phi), z])
    area = 4 * np.pi * ball.radius**2 / len(samples)
    leg = ball.center + ball.radius * normal - light.position
    facing = dot(leg, normal)[:, 0] < 0
    samples, normal, leg = samples[facing], normal[facing], leg[facing]
    distance = np.sqrt(dot(leg, leg))
    direction = leg / distance
    cosine = -dot(direction, normal)
    power = light.intensity * np.exp(-fog.sigma_t * distance) * cosine * area / distance**2
    i = np.arccos(cosine)
    t = np.arcsin(np.sin(i) / 1.5)
    reflected = ((np.sin(i - t) / np.sin(i + t))**2 + (np.tan(i - t) / np.tan(i + t))**2) / 2
    photons = deposit(ball.center + ball.radius * normal, direction + 2 * cosine * normal,
                      power * reflected)
    direction, power = refract(direction, normal, 1 / 1.5), power * (1 - reflected)
    for _ in range(10):
        normal = normal - 2 * dot(normal, direction) * direction
        normal /= np.sqrt(dot(normal, normal))
        photons += deposit(ball.center + ball.radius * normal, refract(direction, -normal, 1.5),
                           power * (1 - reflected))
        direction, power = direction - 2 * dot(direction, normal) * normal, power * reflected

    film = solve(scene, "L S+ V E", 5).value
    assert film == pytest.approx(photons, rel=0.03)
    assert film.sum((0, 1)) == pytest.approx(photons.sum((0, 1)), rel=2e-3)
