"""The command line. Exit status: 0 done, 2 bad input or refusal."""
import argparse
import sys
from pathlib import Path

import numpy as np

from . import pfm
from .load import load
from .scene import Refusal
from .solve import TRANSPORTS, Estimate, solve


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser("oracle", description="True pixel values by quadrature.")
    parser.add_argument("scene", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.pfm",
                        help="the film; its absolute error goes to OUT.stderr.pfm")
    parser.add_argument("--transport", metavar="EXPR",
                        help=f'one of {", ".join(TRANSPORTS)} (default: the scene\'s)')
    parser.add_argument("--level", type=int, default=4, metavar="N",
                        help="refinement, from 2 up (default: %(default)s)")
    options = parser.parse_args(arguments)
    if options.output.suffix != ".pfm" or not options.output.parent.is_dir():
        parser.error("the output must be a .pfm file in a folder that exists")
    try:
        scene = load(options.scene)
        transport = scene.transport if options.transport is None else options.transport
        film = solve(scene, transport, options.level)
        pfm.write(options.output, film.value)
        pfm.write(options.output.with_suffix(".stderr.pfm"), film.error)
    except (Refusal, OSError) as error:
        print(f"{options.scene}: {error}", file=sys.stderr)
        return 2
    report(film)
    return 0


def report(film: Estimate) -> None:
    print("frame mean:", *(f"{channel:.8g}" for channel in film.mean().value))
    pixels = film.relative_errors
    if not pixels.size:
        print("the film is black")
        return
    print(f"stated relative error: frame {film.mean().relative_errors.max():.1e}, "
          f"worst 4x4 block {film.blocks(4).relative_errors.max():.1e}, "
          f"median pixel {np.median(pixels):.1e}, worst pixel {pixels.max():.1e}")


if __name__ == "__main__":
    sys.exit(main())
