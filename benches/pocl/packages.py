"""Times two packages on the first OpenCL device: pyopencl's `clmath`, and OpenMM.

Each line is a name and, after a tab, the nanoseconds for an element or the seconds for building.
"""

import time
from collections.abc import Callable

import numpy as np
import openmm
import pyopencl as cl
import pyopencl.array
import pyopencl.clmath
import pyopencl.tools

ELEMENTS = 1 << 19
SIDE = 10
STEPS = 4


def times(action: Callable[[], object]) -> tuple[float, float]:
    """The seconds of the first run, which builds, and of the best of some more."""
    spans = []
    for _ in range(8):
        start = time.perf_counter()
        action()
        spans.append(time.perf_counter() - start)
    return spans[0], min(spans[1:])


def clmath() -> None:
    """A work-item strides by 16 KiB or more, so every access misses a CPU's cache.

    `fabs` then takes as long as `exp`, and such times vary twofold with where the arrays lie.
    """
    context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
    queue = cl.CommandQueue(context)
    pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
    building = 0.0
    for kind, numbers in [("float", np.float32), ("double", np.float64)]:
        inputs = np.random.default_rng(1).uniform(0.01, 5, ELEMENTS).astype(numbers)
        array = cl.array.to_device(queue, inputs, allocator=pool)
        # `fabs` shows what the memory costs, and stays out of the mean.
        for name in ["fabs", "exp", "log", "sin", "tanh", "erf", "atan", "cbrt"]:

            def run(name: str = name, array: cl.array.Array = array) -> None:
                getattr(cl.clmath, name)(array).finish()

            first, best = times(run)
            building += first
            title = f"fabs, clmath, {kind}" if name == "fabs" else f"{name}(clmath, {kind})"
            print(f"{title}\t{best * 1e9 / ELEMENTS}")
    print(f"building clmath\t{building}")


def implicit_solvent(precision: str) -> None:
    """A lattice of ions with generalized Born forces. An element is a pair of ions in a step."""
    system, pairs, solvent = openmm.System(), openmm.NonbondedForce(), openmm.GBSAOBCForce()
    places = list(np.ndindex(SIDE, SIDE, SIDE))
    for place in places:
        charge = (-1) ** sum(place)
        system.addParticle(30.0)
        pairs.addParticle(charge, 0.3, 0.5)
        solvent.addParticle(charge, 0.15, 0.8)
    system.addForce(pairs)
    system.addForce(solvent)

    start = time.perf_counter()
    integrator = openmm.LangevinMiddleIntegrator(300, 1, 0.001)
    platform = openmm.Platform.getPlatformByName("OpenCL")
    context = openmm.Context(system, integrator, platform, {"Precision": precision})
    context.setPositions(0.35 * np.array(places))
    building = time.perf_counter() - start

    def run() -> None:
        integrator.step(STEPS)
        context.getState(getPositions=True)

    first, best = times(run)
    print(f"OpenMM, {precision}\t{best * 2e9 / STEPS / len(places) ** 2}")
    print(f"building OpenMM, {precision}\t{building + first}")


clmath()
implicit_solvent("single")
implicit_solvent("double")
