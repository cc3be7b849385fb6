//! JAX, PyTorch, MLIR and TVM, and each consumer's cache. Only `make test-all` installs them.

use std::collections::BTreeSet;
use std::fs;

use oxclc::harness::{self, Column};
use oxclc::verify;
use ptx::{Argument, Launch};

use crate::support::peer;
use crate::vendors::drop_in::{MANUAL, WITHOUT_US, launch, packages, recipe, succeed};
use crate::vendors::stand_ins::Home;

/// The numbers that a kernel of the examples computes.
const ROW: usize = 128;

/// A machine whose `python3` is that of this peer.
fn home(python: &str) -> Option<Home> {
    let cuda = packages()?.join("nvidia/cu13/bin");
    let tools = [peer("mlir")?.join("usr/lib/llvm-22/bin"), peer("ccache")?.join("bin")];
    Some(Home::new(&[&[peer(python)?.join("bin"), cuda], &tools[..]].concat()))
}

fn output(home: &Home, script: &str) -> String {
    let mut shell = home.shell(script);
    shell.env("TORCHINDUCTOR_CACHE_DIR", home.path("inductor"));
    succeed(shell.env("PYTHONPATH", "examples/vendor").env("PYTHONDONTWRITEBYTECODE", "1"))
}

/// Whether the kernel for the function `name` has the native bits. If it `flushes`, subnormal
/// floats are exempt.
fn has_native_bits(ptx: &str, name: &str, is_double: bool, flushes: bool) -> bool {
    let symbol = match (name, is_double) {
        ("divide", _) => format!("__nv_{}div_rn", if is_double { 'd' } else { 'f' }),
        (_, true) => format!("__nv_{name}"),
        (_, false) => format!("__nv_{name}f"),
    };
    // It orders a kernel after the one before, and here there is none.
    let ptx = ptx.replace("griddepcontrol.wait;", "");
    // TVM marks a kernel in a way that its LLVM no longer reads.
    let ptx = &ptx.replace(".func main_kernel", ".entry main_kernel");
    let overload = oxclc::entry(&symbol).unwrap().overload;
    let inputs = verify::inputs(overload.builtin, overload.variant, 500);
    let native = harness::natively(&overload, &inputs).remove(0);
    let mut found = Column { scalar: native.scalar, bytes: vec![0xa5; native.bytes.len()] };
    let size = ROW * if is_double { 8 } else { 4 };
    found.bytes.resize(found.bytes.len().next_multiple_of(size), 0);
    for (index, results) in found.bytes.chunks_mut(size).enumerate() {
        let rows = inputs.iter().map(|column| column.bytes[index * size..].iter().copied());
        let rows = Vec::from_iter(rows.flat_map(|row| row.chain([0; 8 * ROW]).take(size)));
        // Only PyTorch's kernels take the count.
        let count = (ROW as u32).to_le_bytes();
        let arguments =
            vec![Argument::Input(&rows), Argument::Output(results), Argument::Value(&count)];
        launch(ptx, "", arguments, Launch::new([1; 3], [ROW, 1, 1]));
    }
    (0..native.count()).all(|at| {
        let value = |column: &Column| column.scalar.decode(column.get(at));
        let is_flushed = |column| flushes && !is_double && (value(column) as f32).is_subnormal();
        let is_same =
            found.get(at) == native.get(at) || value(&found).is_nan() && value(&native).is_nan();
        is_same || inputs.iter().chain([&native]).any(is_flushed)
    })
}

/// Follows a `recipe`, and holds the manual to the functions whose PTX has other bits than ours.
fn check(title: &str, python: &str, recipe: &str) {
    let (Some(ours), Some(theirs)) = (home(python), home(python)) else { return };
    let prefix = format!("{}_", title.to_lowercase());
    let is_native = |home: &Home, name: &str, bits: u32| {
        let ptx = fs::read_to_string(home.path(&format!("{prefix}{name}_f{bits}.ptx"))).unwrap();
        has_native_bits(&ptx, name, bits == 64, title == "PyTorch")
    };
    output(&ours, recipe);
    let files = fs::read_dir(ours.path("")).unwrap().map(|file| file.unwrap().file_name());
    let names = BTreeSet::from_iter(files.filter_map(|file| {
        Some(file.to_str()?.strip_prefix(&prefix)?.strip_suffix("_f32.ptx")?.to_owned())
    }));
    let [floats, doubles] = [32, 64].map(|bits| {
        let others = names.iter().filter(|name| !is_native(&ours, name, bits));
        let listed = Vec::from_iter(others.map(|name| format!("`{name}`"))).join(", ");
        if listed.is_empty() { "none".into() } else { listed }
    });
    let row = format!("\n| {title} | {} | {floats} | {doubles} |\n", names.len());
    assert!(MANUAL.contains(&row), "the manual lacks:{row}");

    // NVIDIA's code shows that the check can fail.
    output(&theirs, &format!("{WITHOUT_US}\n{recipe}"));
    assert!(is_native(&ours, "pow", 32) && !is_native(&theirs, "pow", 32));
}

#[test]
fn jax_has_our_bits_where_the_manual_says() {
    check("JAX", "python", &recipe("JAX"));
}

#[test]
fn pytorch_has_our_bits_where_the_manual_says() {
    check("PyTorch", "pytorch", &recipe("PyTorch"));
}

#[test]
fn tvm_has_our_bits_where_the_manual_says() {
    check("TVM", "python", &recipe("TVM"));
}

/// After the recipe, its last command takes the example with each other function in it.
#[test]
fn mlir_has_our_bits_where_the_manual_says() {
    let recipe = recipe("MLIR");
    let compile = recipe[recipe.find("mlir-opt").unwrap()..].replace("examples/vendor/exp", "each");
    let script = format!(
        r#"{recipe}
        for name in acos acosh asin asinh atan atan2 atanh cbrt cos cosh divide erf erfc exp exp2 \
            expm1 log log10 log1p log2 pow rsqrt sin sinh sqrt tan tanh; do for type in f32 f64; do
            case $name in
                atan2) call='math.atan2 %x, %y' ;;
                divide) call='arith.divf %x, %y' ;;
                pow) call='math.powf %x, %y' ;;
                *) call="math.$name %x" ;;
            esac
            y='%y = affine.load %input[symbol(%at) + 128] : memref<256xf32>'
            sed "s/%result = math.exp %x/$y\n%result = $call/; s/f32/$type/g" examples/vendor/exp.mlir |
                mlir-opt --lower-affine -o each.mlir
            {compile}
            text=$(sed -n 's/.*assembly = "\(.*\)".*/\1/p' compiled.mlir)
            printf %b "${{text//\\/\\x}}" >"mlir_${{name}}_$type.ptx"
        done; done"#
    );
    check("MLIR", "python", &script);
}

/// What a `program` prints without us, in two tiers, without our adapters, and in the first tier again.
fn in_each_setting(home: &Home, program: &str) -> [String; 5] {
    fs::write(home.path("program.py"), program).unwrap();
    let script = r#"python3 program.py
        (eval "$(oxclc env)"; python3 program.py)
        (eval "$(oxclc env --accuracy spec)"; python3 program.py)
        (eval "$(oxclc env)"; python3 -I program.py)
        (eval "$(XDG_CACHE_HOME=$PWD/other oxclc env)"; python3 program.py)"#;
    Vec::from_iter(output(home, script).lines().map(String::from)).try_into().unwrap()
}

#[test]
fn jax_keeps_our_kernels_apart_and_the_users_flags() {
    let Some(home) = home("python") else { return };
    let program = r#"import os, sys, glob
sys.path.append("examples/vendor")
sys.dont_write_bytecode = True
os.environ["JAX_COMPILATION_CACHE_DIR"] = "kept"
os.environ["JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS"] = "0"
os.environ["XLA_FLAGS"] = "--xla_gpu_cuda_data_dir=/ --xla_gpu_kernel_cache_file=kernels --xla_dump_to=own"
import jax, with_jax
x = jax.ShapeDtypeStruct([8], "float32", sharding=jax.sharding.SingleDeviceSharding(with_jax.GPU))
jax.jit(jax.numpy.sin).lower(x).compile({"xla_gpu_cuda_data_dir": jax._src.lib.cuda_path})
ptx = "".join(open(file).read() for file in glob.glob("own/*.ptx"))
print(*(len(glob.glob(files)) for files in ("kept/*-cache", "kernels*")), "__oxclc_" in ptx)"#;
    let found = in_each_setting(&home, program);
    assert_eq!(found[..3], ["1 1 False", "2 2 True", "3 3 True"]);
    assert!(found[3..].iter().all(|line| line.starts_with("3 3 ")), "{found:?}");
}

#[test]
fn numba_keeps_our_kernels_apart() {
    let Some(home) = home("python") else { return };
    let program = "from numba import cuda
def kernel(): pass
files = cuda.jit(cache=True)(kernel)._cache._cache_file
print(files._index_path, files._data_name_pattern)";
    let [theirs, precise, spec, isolated, again] = in_each_setting(&home, program);
    assert_eq!([&isolated, &again], [&theirs, &precise]);
    assert_eq!(BTreeSet::from([theirs, precise, spec]).len(), 3);
}

#[test]
fn pytorch_keeps_our_kernels_apart() {
    let Some(home) = home("pytorch") else { return };
    let program = "import torch
from torch._dynamo.package import DynamoCache
from torch._inductor.codecache import compiled_fx_graph_hash
from torch.fx.experimental.proxy_tensor import make_fx
x = torch.ones(8)
key = lambda: compiled_fx_graph_hash(make_fx(lambda x: x.exp())(x), [x], {}, [])[0]
usual = key()
torch.compiler.config.cache_key_tag = 'own'
print(usual, key(), DynamoCache.path_prefix())";
    let found = in_each_setting(&home, program);
    let [theirs, precise, spec, isolated, again] =
        found.each_ref().map(|line| Vec::from_iter(line.splitn(3, ' ')));
    assert_eq!(again, precise);
    for part in 0..3 {
        assert_eq!(BTreeSet::from([theirs[part], precise[part], spec[part]]).len(), 3, "{found:?}");
    }
    // With -I, Triton has our library on NVIDIA and the vendor's on AMD.
    assert!(isolated[0] != theirs[0] && isolated[0] != precise[0]);
}

#[test]
fn ccache_keeps_our_kernels_apart() {
    let Some(home) = home("python") else { return };
    let script = r#"export CCACHE_DIR=$PWD/ccache
        compile() {
            ccache "$CLANG" -xhip --cuda-device-only -nogpuinc -O2 --offload-arch=gfx90a -S \
                -o wave.s examples/vendor/wave.cu
            if grep -q __oxclc_ wave.s; then echo ours; else echo theirs; fi
        }
        compile; (eval "$(oxclc env)"; compile; compile); compile
        ccache --print-stats | grep ^direct_cache_hit"#;
    assert_eq!(output(&home, script), "theirs\nours\nours\ntheirs\ndirect_cache_hit\t2\n");
}

/// The second run of each program, which has `--require`, finds the kernel in any cache.
#[test]
fn only_a_kernel_with_our_library_counts() {
    let (Some(home), Some(pytorch)) = (home("python"), home("pytorch")) else { return };
    let triton = "import triton
@triton.jit
def kernel(): pass
def build(**libs):
    target = triton.backends.compiler.GPUTarget('cuda', 90, 32)
    triton.compile(triton.compiler.ASTSource(kernel, {}), target, {'extern_libs': libs})
";
    let nvidias = "triton.__path__[0] + '/backends/nvidia/lib/libdevice.10.bc'";
    let nvrtc = "from cuda.bindings import nvrtc
source = b'__global__ void kernel(float *x) { *x = expf(*x); }'
_, program = nvrtc.nvrtcCreateProgram(source, b'kernel.cu', 0, [], [])
assert nvrtc.nvrtcCompileProgram(program, 0, []) == (0,)";
    let inductor = "import torch._inductor.triton_bundler as b; b.TritonBundler.load_autotuners";
    // Only a GPU can fill these two caches, so each entry is a blank.
    let entry = "type('Entry', (), dict(kernel=type('Kernel', (), dict(compile_results=[])), \
        kernel_name='kernel', cache_key='key'))";
    let numba = "from numba.cuda.dispatcher import CUDACacheImpl, _Kernel
def kernel(): pass
_Kernel._rebuild = kernel
CUDACacheImpl(kernel).rebuild(None, {})";
    let cases = [
        (&home, "import triton, numba.cuda, jax, tvm", false),
        (&home, nvrtc, false),
        (&home, &format!("{triton}build()"), true),
        (&home, &format!("{triton}build(libdevice={nvidias})"), false),
        (&home, "from numba import cuda; cuda.compile_ptx(lambda: None, (), cc=(9, 0))", true),
        (&home, numba, true),
        (&home, "from with_jax import *; jnp.exp(1.0)", false),
        (&home, "from with_jax import *; ptx(jnp.exp, 1, 'float32')", true),
        (&home, "from with_tvm import *; ptx(tirx.exp, 1, 'float32')", true),
        (&pytorch, &format!("{inductor}([])"), false),
        (&pytorch, &format!("{inductor}([{entry}])"), true),
        (&pytorch, "from with_pytorch import *; ptx(torch.exp, 1, torch.float32)", true),
    ];
    for (home, program, counts) in cases {
        let program = format!("import sys; sys.path.append('examples/vendor')\n{program}");
        fs::write(home.path("program.py"), &program).unwrap();
        let command = "env TORCHINDUCTOR_CACHE_DIR=inductor python3 -B program.py";
        assert_eq!(home.counts(command), counts, "{program}");
    }
}
