"""Adapts each module that `oxclc_adapters` lists, as it is imported.

Python runs this file at its start, since it is first in `PYTHONPATH`.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, module_from_spec
from types import ModuleType

from oxclc_adapters import ADAPTERS


class Finder:
    """Lets the other finders find those modules, and adapts each when it has run."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        # While it is out of the table, the search does not come back here.
        adapt = ADAPTERS.pop(name, None)
        if adapt is None:
            return None
        try:
            spec = find_spec(name)
        finally:
            ADAPTERS[name] = adapt
        if spec is None or spec.loader is None:
            return spec
        run = spec.loader.exec_module

        def run_and_adapt(module: ModuleType) -> None:
            run(module)
            adapt(module)

        vars(spec.loader)["exec_module"] = run_and_adapt
        return spec


def is_oxclcs(folder: str) -> bool:
    """Whether it is this file's folder, or the like in another cache."""
    return all(os.path.exists(os.path.join(folder, name)) for name in ("ocml.bc", "../origin"))


def run_the_hidden_one() -> None:
    """Runs the `sitecustomize` that Python would have found without this one."""
    others = [folder for folder in sys.path if not is_oxclcs(folder)]
    spec = PathFinder.find_spec(__name__, others)
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(module_from_spec(spec))


sys.meta_path.insert(0, Finder())
run_the_hidden_one()
