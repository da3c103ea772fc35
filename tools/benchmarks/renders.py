"""The parts of the bench that race integrators."""

import shutil
from collections.abc import Callable

from . import scenes as made
from . import tungsten
from .bench import ROOT, Bench, Refused, Run, Tree, cost, weights

HOME = {"shafts": ["nee", "cone", "sphere", "disk", "planes", "mixture"],
        "caustic-point": ["hourglass", "beam", "paired"],
        "room-fog": ["auto", "bdpt", "walk", "brute", "megakernel"],
        "multiple": ["light", "{type: composite, parts: {L V E: nee, L V V+ E: planes}}"]}
RIVALS = ["nee", "cone", "walk", "light", "bdpt"]


def heaviest(runs: list[Run]) -> Run:
    return max(runs, key=lambda run: run.megabytes)


def energy(runs: list[Run]) -> float:
    return sum(float(run.film.mean(dtype=float)) for run in runs) / len(runs)


def overlapping(count: int) -> Tree:
    scene = made.balls(16)
    first = scene["shapes"][1]
    moved = {**first, "center": [first["center"][0] + 0.1, *first["center"][1:]]}
    return {**scene, "shapes": scene["shapes"] + [moved] * (count - 16)}


def integrators(bench: Bench) -> None:
    """Each on a shipped scene: a tiny render, a race, and one pass of a large film."""
    for home, names in HOME.items():
        scene, weight = made.shipped(home), None
        for name in names:
            label = f"{'composite' if name[0] == '{' else name} on {home}"
            if not bench.wants(label):
                continue
            if weight is None:
                weight = weights(bench.race(scene, "auto", bench.seconds / 4))
            try:
                runs = bench.race(scene, name, bench.seconds)
            except Refused as refusal:
                print(f"  {label}: {refusal}")
                continue
            bench.show(label, heaviest(runs), f"cost {cost(runs, weight):.3g}")
            for width, height in ((64, 48), (3840, 2160)):
                bench.time(f"{label}, {width} x {height}, one pass", "render",
                           bench.save("sized.yaml", made.sized(scene, width, height)), "-i", name,
                           "--passes", 1, "-o", "film.pgr")


def scenes(bench: Bench) -> None:
    """`auto` against each single integrator, and against Tungsten."""
    cases: dict[str, Callable[[], Tree]] = {
        "50 occluders": lambda: made.occluders(50),
        "50 occluders, L V E": lambda: made.occluders(50, "black"),
        "16 balls": lambda: made.balls(16),
        "20 lights": lambda: made.lights(20),
        "a million triangles": lambda: made.meshes(bench.folder, 1, 10**6),
        "a cloud of 192^3 voxels": lambda: made.cloud(bench.folder, 192),
        "50 occluders, 64 x 48": lambda: made.sized(made.occluders(50), 64, 48),
        "50 occluders, 3840 x 2160": lambda: made.sized(made.occluders(50), 3840, 2160)}
    for label, make in cases.items():
        if not bench.wants(label):
            continue
        scene = make()
        is_large = scene["camera"]["resolution"][0] > 2000
        seconds = bench.seconds * (5 if is_large else 1)
        runs = bench.race(scene, "auto", seconds)
        weight = weights(runs)
        own = cost(runs, weight)
        bench.show(label, heaviest(runs), f"cost {own:.3g}")

        def against(name: str, others: list[Run]) -> float:
            other = cost(others, weight)
            ratio = energy(others) / energy(runs)
            bench.show(f"  {name}", heaviest(others),
                       f"cost {other:.3g}, {other / own:.3g} x auto's; energy {ratio:.3f}")
            return other

        for name in [] if is_large else RIVALS:
            try:
                other = against(name, bench.race(scene, name, seconds))
            except Refused:
                continue  # it does not cover the scene
            bench.rank(own / other / 2, f"{label}: auto costs {own / other:.2g} x {name}'s")
        if bench.tungsten and "grid" not in scene["medium"]:
            best = min(against(f"Tungsten's {name}", tungsten.race(bench, scene, name, seconds))
                       for name in tungsten.integrators(scene))
            bench.rank(2 * own / best, f"{label}: auto is {best / own:.3g} x better than Tungsten")


def cliffs(bench: Bench) -> None:
    """The cost of `auto` on both sides of each count at which the code changes its way."""
    series: dict[str, tuple[Callable[[int], Tree], list[int]]] = {
        "occluders": (made.occluders, [0, 9, 10, 14, 15, 190, 191, 199, 200]),
        "black occluders": (lambda count: made.occluders(count, "black"), [1, 2, 200, 201]),
        "balls": (made.balls, [0, 1, 2, 3]),
        "balls, of which the last overlaps": (overlapping, [16, 17]),
        "lights": (made.lights, [1, 2, 8, 9]),
        "small meshes": (lambda n: made.meshes(bench.folder, n, 2000, large=False), [0, 1, 2, 3]),
        "large meshes": (lambda n: made.meshes(bench.folder, n, 2000), [0, 1])}
    for what, (make, counts) in series.items():
        costs = {}
        for count in counts if bench.wants(what) else []:
            runs = bench.race(made.sized(make(count), 256, 192), "auto", bench.seconds / 4)
            costs[count] = cost(runs, weights(runs))
            note = f"cost {costs[count]:.3g}"
            if count - 1 in costs:
                step = costs[count] / costs[count - 1]
                note += f", {step:.2g} x that of {count - 1}"
                bench.rank(step / 10, f"{count} {what} cost {step:.2g} x {count - 1}")
            bench.show(f"{count} {what}", heaviest(runs), note)


def scaling(bench: Bench) -> None:
    """The whole process, for fixed passes."""
    ranks = bench.program.with_name("coarea-mpi")
    for name, passes in (("caustic", 512), ("room-fog", 32)):
        if not bench.wants(name):
            continue
        words = ["render", ROOT / "scenes" / f"{name}.yaml", "-o", "film.pgr", "--passes",
                 4 * round(passes * bench.seconds / 4), "--threads"]
        ways: dict[str, Callable[[int], Run]] = {"threads": lambda n: bench.run(*words, n)}
        if ranks.exists() and shutil.which("mpirun"):
            ways["ranks"] = lambda n: bench.run(
                *words, 1, launcher=("mpirun", "--allow-run-as-root", "-n", n, ranks))
        for what, way in ways.items():
            one, many = way(1), way(bench.threads)
            gain = one.seconds / many.seconds
            label = f"{name}, {bench.threads} {what}"
            bench.show(label, many, f"{gain:.2f} x one, which takes {one.seconds:.2f} s")
            bench.rank(0.95 * bench.threads / gain, f"{label}: {gain:.2f} x one")
