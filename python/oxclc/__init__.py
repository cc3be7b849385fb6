"""oxclc's stand-ins for NVIDIA's libdevice and AMD's OCML: within 1 ULP, and the same bits.

`oxclc exec -- python3 model.py` gives them to Triton, PyTorch, Numba, JAX and TVM. For
one Triton kernel, pass `extern_libs={"libdevice": libdevice_path()}` on NVIDIA's GPUs, and
`extern_libs={"__oc": ocml_path()}` on AMD's.
"""

from pathlib import Path

__all__ = ["libdevice_path", "ocml_path"]


def _path(name: str) -> str:
    path = Path(__file__).resolve().with_name(name)
    if not path.is_file():
        raise FileNotFoundError(f"{path} is missing: build the wheel with `make wheel`")
    return str(path)


def libdevice_path() -> str:
    """The file of libdevice's functions, which libNVVM and every later LLVM read."""
    return _path("libdevice.10.bc")


def ocml_path() -> str:
    """The file of OCML's functions, for Triton and for clang 22 or later."""
    return _path("ocml.bc")
