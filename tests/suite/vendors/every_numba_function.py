"""Compiles each function of `math` and of libdevice that Numba has, into PTX files in `calls`.

A file's name ends in the symbol that its kernel should compute. The kernel takes an array for each
argument, and then one for each result. `whole.ptx` is what libNVVM makes of `whole.ll`.
"""

import math
from pathlib import Path

from numba import cuda, float32, float64, int32, types
from numba.cuda import libdevice, libdevicefuncs
from numba.cuda.cudadrv import nvvm

UNARY = """acos acosh asin asinh atan atanh ceil cos cosh erf erfc exp exp2 expm1 fabs floor gamma
    lgamma log log10 log1p log2 sin sinh sqrt tan tanh trunc"""
BINARY = "atan2 copysign fmod hypot nextafter pow remainder"


def write(name: str, function: object, inputs: list[types.Type], results: list[types.Type]) -> None:
    ins, outs = (
        [f"{stem}{n}" for n in range(len(all_))] for stem, all_ in (("x", inputs), ("y", results))
    )
    source = f"""def kernel({", ".join(ins + outs)}):
        at = cuda.grid(1)
        {", ".join(f"{y}[at]" for y in outs)} = function({", ".join(f"{x}[at]" for x in ins)})"""
    scope = {"cuda": cuda, "function": function, "__name__": __name__}
    exec(source, scope)
    signature = types.void(*[types.CPointer(type_) for type_ in inputs + results])
    Path("calls", f"{name}.ptx").write_text(
        cuda.compile_ptx(scope["kernel"], signature, cc=(9, 0))[0]
    )


# As a program, and not as a library, it needs a program's target and version.
lines = Path("whole.ll").read_text().splitlines()
lines[1:3] = (
    f'target datalayout = "{nvvm.NVVM().data_layout}"',
    'target triple = "nvptx64-nvidia-cuda"',
)
lines += "!nvvmir.version = !{!0}", "!0 = !{i32 2, i32 0}"
unit = nvvm.CompilationUnit({"arch": "compute_90"})
unit.add_module("\n".join(lines).encode())
Path("whole.ptx").write_bytes(unit.compile().rstrip(b"\0"))

Path("calls").mkdir()
for real, end in (float32, "f"), (float64, ""):
    forms = [(name, [real], [real]) for name in UNARY.split()]
    forms += [(name, [real, real], [real]) for name in BINARY.split()]
    forms += [("ldexp", [real, int32], [real]), ("frexp", [real], [real, int32])]
    for name, inputs, results in [*forms, ("modf", [real], [real, real])]:
        symbol = f"__nv_{'tgamma' if name == 'gamma' else name}{end}"
        write(f"math{symbol}", getattr(math, name), inputs, results)

for symbol, (result, parameters) in libdevicefuncs.functions.items():
    inputs = [one.ty for one in parameters if not one.is_ptr]
    results = [result] * (result != types.void) + [one.ty for one in parameters if one.is_ptr]
    write(symbol, getattr(libdevice, symbol.removeprefix("__nv_")), inputs, results)
