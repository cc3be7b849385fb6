"""What each of Python's consumers needs, which no variable can give it.

An adapter leads a consumer to our library, keeps our kernels apart in its cache, and tells
`oxclc exec` of a kernel. If a consumer has renamed what the first two need, its import fails, so it
never goes on with the vendor's code. If it has renamed what the third needs, `exec` only warns.
"""

from __future__ import annotations

import os
from contextlib import suppress
from functools import lru_cache, wraps

# Every Python under `oxclc env` loads this file, and `typing` is slow to import.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

HERE = os.path.dirname(os.path.abspath(__file__))
FOLDER = os.path.dirname(HERE)
OCML = os.path.join(HERE, "ocml.bc")
NVVM = os.path.join(FOLDER, "cuda/nvvm")
LIBDEVICE = os.path.join(NVVM, "libdevice/libdevice.10.bc")


def tagged(name: str) -> str:
    """A name in a cache, which differs from `name` and for each tier and release."""
    with open(os.path.join(FOLDER, "tag")) as tag:
        return f"{name}-{tag.read()}"


def note_kernel() -> None:
    # That run of `exec` may be over, and `env` has none.
    with suppress(KeyError, OSError):
        open(os.environ["OXCLC_PYTHON_WITNESS"], "a").close()


def amend(owner: object, name: str, change: Callable[..., object]) -> None:
    """Makes a function return what `change` makes of its result and its arguments."""
    original = getattr(owner, name)

    @wraps(original)
    def amended(*arguments: object, **keywords: object) -> object:
        return change(original(*arguments, **keywords), *arguments, **keywords)

    is_static = isinstance(vars(owner).get(name), (staticmethod, classmethod))
    setattr(owner, name, staticmethod(amended) if is_static else amended)


def watch(owner: object, name: str, is_ours: Callable[..., object] | None = None) -> None:
    """Notes a kernel whenever a function returns, if its result and arguments pass `is_ours`."""

    def note(result: object, *arguments: object, **keywords: object) -> object:
        with suppress(AttributeError, TypeError):
            if is_ours is None or is_ours(result, *arguments, **keywords):
                note_kernel()
        return result

    if hasattr(owner, name):
        amend(owner, name, note)


def triton_on_amd(compiler: ModuleType) -> None:
    """Triton links, in order, each library whose key is part of the name of a missing function.

    It overwrites the key `ocml`.
    """
    original = compiler.HIPOptions.__post_init__

    def with_ours_first(options: object) -> None:
        fields = vars(options)
        fields["extern_libs"] = {"__oc": OCML, **dict(fields["extern_libs"] or ())}
        original(options)

    compiler.HIPOptions.__post_init__ = with_ours_first


def triton_kernels(compiler: ModuleType) -> None:
    """Triton's cache goes by the contents of the libraries, which a kernel may choose itself."""

    def is_ours(
        kernel: Any,  # noqa: ANN401
        src: object,
        target: object = None,
        options: dict[str, object] | None = None,
        **_: object,
    ) -> bool:
        chosen = compiler.make_backend(kernel.metadata.target).parse_options(dict(options or {}))
        return any(file in (LIBDEVICE, OCML) for _, file in chosen.extern_libs)

    watch(compiler, "compile", is_ours)


def inductor_kernels(bundler: ModuleType) -> None:
    """Inductor takes these from its own cache, whose key has our tag, and does not ask Triton."""
    watch(bundler.TritonBundler, "load_autotuners", lambda names, *_, **__: names)


def inductor_cache(codecache: ModuleType) -> None:
    """All these fields go into its key. A program may overwrite the one that our variable sets."""
    details = codecache.FxGraphHashDetails
    amend(details, "__init__", lambda _, key, *__, **___: setattr(key, "library", tagged("")))


def dynamo_cache(package: ModuleType) -> None:
    """PyTorch's cache of whole compiled functions, where it has one, goes by their source alone."""
    cache = getattr(package, "DynamoCache", None)
    if cache is None:
        return
    if callable(cache.path_prefix):
        amend(cache, "path_prefix", tagged)
    else:
        cache.path_prefix = tagged(cache.path_prefix)


def numba_library(libs: ModuleType) -> None:
    """Numba prefers the libdevice of a wheel or of conda to that of `CUDA_HOME`."""
    del vars(libs)["get_libdevice"]
    vars(libs)["get_libdevice"] = lambda: LIBDEVICE


def numba_kernels(nvvm: ModuleType) -> None:
    watch(nvvm.CompilationUnit, "compile")


def numba_cache(dispatcher: ModuleType) -> None:
    """Its key does not tell one libdevice from another."""
    amend(dispatcher.CUDACacheImpl, "get_filename_base", lambda name, *_, **__: tagged(name))
    watch(dispatcher.CUDACacheImpl, "rebuild")


@lru_cache(None)
def kit_like(kit: str) -> str:
    """A folder with our libdevice and the programs of `kit`, so that XLA keeps its `ptxas`."""
    from hashlib import sha256
    from tempfile import mkdtemp

    programs = os.path.realpath(os.path.join(kit, "bin"))
    links = {"nvvm": NVVM, "bin": programs} if os.path.isdir(programs) else {"nvvm": NVVM}
    ours = os.path.join(FOLDER, "xla", sha256(ascii(links).encode()).hexdigest()[:16])
    if not os.path.isdir(ours) and not os.access(FOLDER, os.W_OK):
        ours = mkdtemp(prefix="oxclc-")
    os.makedirs(ours, exist_ok=True)
    for name, target in links.items():
        if not os.path.lexists(os.path.join(ours, name)):
            with suppress(FileExistsError):
                os.symlink(target, os.path.join(ours, name))
    return ours


def jax_library(compiler: ModuleType) -> None:
    """JAX prefers `CUDA_ROOT` and CUDA's wheel to the kit that `XLA_FLAGS` names."""
    changes: dict[str, Callable[[str], str]] = {
        "xla_gpu_cuda_data_dir": kit_like,
        "xla_gpu_kernel_cache_file": lambda file: file and tagged(file),
    }

    def with_ours(options: Any, *_: object, **__: object) -> object:  # noqa: ANN401
        flags = options.executable_build_options.debug_options
        flags.xla_gpu_cuda_data_dir = kit_like(flags.xla_gpu_cuda_data_dir)
        if getattr(flags, "xla_gpu_kernel_cache_file", ""):
            flags.xla_gpu_kernel_cache_file = tagged(flags.xla_gpu_kernel_cache_file)
        options.env_option_overrides = [
            (name, changes[name](value) if name in changes else value)
            for name, value in options.env_option_overrides
        ]
        return options

    amend(compiler, "get_compile_options", with_ours)
    # Its `platform` is "gpu" for AMD's as well.
    watch(compiler, "compile_or_get_cached", lambda _, on, *__, **___: on._raw_platform == "cuda")


def jax_cache(cache_key: ModuleType) -> None:
    """JAX leaves the kit out of the key of its persistent cache."""
    amend(cache_key, "get", lambda key, *_, **__: tagged(key))


def tvm_library(nvcc: ModuleType) -> None:
    """`CUDA_PATH` would also move the headers and programs that TVM's other target needs."""

    def ours(generation: int) -> str:
        note_kernel()
        return LIBDEVICE

    nvcc.tvm_ffi.register_global_func("tvm_callback_libdevice_path", ours, override=True)


ADAPTERS: dict[str, Callable[[ModuleType], None]] = {
    "triton.backends.amd.compiler": triton_on_amd,
    "triton.compiler.compiler": triton_kernels,
    "torch._inductor.triton_bundler": inductor_kernels,
    "torch._inductor.codecache": inductor_cache,
    "torch._dynamo.package": dynamo_cache,
    "numba.cuda.cudadrv.libs": numba_library,
    "numba.cuda.cudadrv.nvvm": numba_kernels,
    "numba.cuda.dispatcher": numba_cache,
    "jax._src.compiler": jax_library,
    "jax._src.cache_key": jax_cache,
    "tvm.support.nvcc": tvm_library,
}
