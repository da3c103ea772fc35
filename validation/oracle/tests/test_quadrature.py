import numpy as np
import pytest

from oracle.quadrature import fill, fill_evenly, split


def pieces(*cuts):
    return split(np.zeros(1), np.ones(1), [np.array([cut]) for cut in cuts])


def test_cuts_outside_the_interval_have_no_effect():
    assert list(pieces(np.nan, -np.inf, 0.25, 7).high) == [0.25, 1]


def test_square_root_ends_converge_fast():
    nodes = fill(pieces(), np.array([12]), square_root_ends=True)
    assert nodes.weight @ np.sqrt(nodes.position) == pytest.approx(2 / 3, rel=1e-10)


@pytest.mark.parametrize("shift", [0, 0.3, 0.9])
def test_the_even_rule_is_of_third_order(shift):
    nodes = fill_evenly(pieces(), np.array([100]), np.array([shift]))
    assert nodes.weight @ np.exp(nodes.position) == pytest.approx(np.e - 1, rel=1e-6)
