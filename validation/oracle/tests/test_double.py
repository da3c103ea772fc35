import numpy as np
import pytest
from scipy.stats import qmc

from oracle.double import phase_around, source_term
from oracle.scene import Medium

from .helpers import henyey_greenstein, point, render


def test_isotropic_source_without_extinction():
    """The integral of 1 / (a b)^2 over all space is pi^3 / r."""
    medium = Medium(np.ones(3), np.zeros(3), 0, None)
    assert source_term(medium, 2, 0.6, 0.8, 2) == pytest.approx(np.pi**3 / 2 / (4 * np.pi)**2)


@pytest.mark.parametrize("g", [-0.7, 0.5])
def test_phase_around_a_cone(g):
    phi = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    assert phase_around(g, 0.3, 0.6) == pytest.approx(
        2 * np.pi * henyey_greenstein(g, 0.3 + 0.6 * np.cos(phi)).mean())


@pytest.mark.parametrize("g", [-0.3, 0.5])
def test_against_the_path_integral_in_space(g):
    """Free flight along the ray, a direction about the light, and an equiangular distance."""
    sigma_s, sigma_t, light = 0.4, 0.5, np.array([1, 1.5, -2])
    u = qmc.Sobol(4, seed=1).random_base2(18).T
    second = np.outer(-np.log(1 - u[0]) / sigma_t, [0, 0, -1])
    distance = np.linalg.norm(light - second, axis=1)
    axis = (light - second) / distance[:, None]
    across = np.array([1.5, -1, 0]) / np.hypot(1.5, 1)
    theta, phi = np.pi * u[1, :, None], 2 * np.pi * u[2, :, None]
    back = (np.cos(theta) * axis
            + np.sin(theta) * (np.cos(phi) * across + np.sin(phi) * np.cross(axis, across)))
    nearest, h = distance * np.cos(theta[:, 0]), distance * np.sin(theta[:, 0])
    span = np.pi / 2 + np.arctan(nearest / h)
    t = nearest + h * np.tan(np.pi / 2 - span * (1 - u[3]))
    leg = second + t[:, None] * back - light
    a = np.linalg.norm(leg, axis=1)
    paths = (sigma_s**2 / sigma_t * 2 * np.pi**2 * span / distance * np.exp(-sigma_t * (a + t))
             * henyey_greenstein(g, -(leg * back).sum(axis=1) / a)
             * henyey_greenstein(g, -back[:, 2]))
    film = render("L V V E", 4, lights=[point(list(light))],
                  medium={"sigma_s": sigma_s, "sigma_a": sigma_t - sigma_s, "g": g})
    assert film.value == pytest.approx(paths.mean(), rel=1e-4)
