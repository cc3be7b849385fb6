"""Compiles each function of Triton's two `libdevice` modules, and prints their symbols."""

import importlib
import inspect
import sys
from pathlib import Path
from types import ModuleType
from unittest import mock

import triton
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource
from triton.language import core


def overloads(module: ModuleType) -> list[tuple[str, list[str], str]]:
    """The name, the types of the arguments and the symbol of each."""
    found = []
    for name, function in inspect.getmembers(module, inspect.isfunction):
        count = len(inspect.signature(function).parameters) - 1
        with mock.patch.object(core, "extern_elementwise") as extern:
            function(*[mock.MagicMock()] * count, _semantic=mock.MagicMock())
        for types, (symbol, _) in extern.call_args.args[3].items():
            # Triton writes its own functions in place, and they are in no library.
            if not symbol.startswith("__triton_"):
                found.append((name, [type_.name for type_ in types], symbol))
    return found


sys.path.insert(0, ".")
for target in GPUTarget("cuda", 90, 32), GPUTarget("hip", "gfx90a", 64):
    module = f"triton.language.extra.{target.backend}.libdevice"
    calls = overloads(importlib.import_module(module))
    lines = ["import triton", "import triton.language as tl", f"import {module} as libdevice"]
    lines += ["@triton.jit", "def kernel(x):"]
    for place, (name, types, symbol) in enumerate(calls):
        pointers = [f"x.to(tl.pointer_type(tl.{type_.replace('fp', 'float')}))" for type_ in types]
        arguments = [f"tl.load({pointer} + {at})" for at, pointer in enumerate(pointers)]
        lines.append(f"    y{place} = libdevice.{name}({', '.join(arguments)})")
        lines.append(f"    tl.store(x + {place}, y{place}.to(tl.float64))")
        print(symbol)
    Path(f"calls_{target.backend}.py").write_text("\n".join(lines) + "\n")
    importlib.invalidate_caches()
    kernel = importlib.import_module(f"calls_{target.backend}").kernel
    compiled = triton.compile(ASTSource(kernel, {"x": "*fp64"}), target=target)
    Path(f"calls_{target.backend}.ll").write_text(compiled.asm["llir"])
