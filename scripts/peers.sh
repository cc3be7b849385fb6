#!/usr/bin/env bash
# Unpacks other libraries and runtimes into target/peers, without installing them:
# peers.sh test|test-all|lint|bench|oldest-rust|hosts|programs. One that cannot be had is left out, and what wanted it says so;
# with CI set, or for `programs`, that is an error.
set -euo pipefail
goal=${1:?usage: peers.sh test|test-all|lint|bench|oldest-rust|hosts|programs}
root=$PWD
mkdir -p target/peers/lib
cd target/peers

if [[ $goal == @(bench|test*) && ! -d libclc ]] && command -v apt-get >/dev/null && [[ -n $(apt-cache madison libclc-22) ]]; then
  apt-get download -qq libclc-22
  dpkg-deb -x libclc-22_*.deb libclc
fi

# Debian's SLEEF for AArch64, from an index of that architecture which is kept here.
if [[ $goal == bench && ! -d aarch64/sleef ]] && command -v apt-get >/dev/null; then
  mkdir -p aarch64/lists/partial
  foreign=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State::Lists=$PWD/aarch64/lists"
    -o "Dir::Cache=$PWD/aarch64" -o Dir::State::Status=/dev/null)
  apt-get "${foreign[@]}" update
  apt-get "${foreign[@]}" download libsleef3
  dpkg-deb -x libsleef3_*_arm64.deb aarch64/sleef
fi

left_out() {
  echo "peers.sh: left out $1" >&2
  [[ -z ${CI:-} && $goal != programs ]] || exit 1
}

# virtual_environment FOLDER REQUIREMENTS CONTENTS: it is made anew whenever the requirements change.
virtual_environment() {
  cmp -s "$2" "$1/requirements.txt" && return
  rm -rf "$1"
  if python3 -m venv "$1" && "$1/bin/pip" install -q -r "$2"; then
    cp "$2" "$1/requirements.txt"
  else
    rm -rf "$1"
    left_out "$3, which pip could not install"
  fi
}

if [[ $goal == programs ]]; then
  virtual_environment programs "$root/tests/programs/requirements.txt" "OpenCV and tinygrad"
fi

# The consumers of libdevice and OCML, and the builder of the wheel.
if [[ $goal == test-all ]]; then
  virtual_environment python "$root/tests/requirements.txt" "Triton, Numba, JAX, TVM and CUDA"
  if [[ ! -d hip ]] && ! { apt-get download -qq libamdhip64-dev && dpkg-deb -x libamdhip64-dev_*.deb hip; }; then
    left_out "HIP's headers, which are Debian's libamdhip64-dev"
  fi
  if [[ ! -d mlir ]] && ! { apt-get download -qq libmlir-22 mlir-22-tools &&
    dpkg-deb -x libmlir-22_*.deb mlir && dpkg-deb -x mlir-22-tools_*.deb mlir; }; then
    left_out "MLIR, which is Debian's mlir-22-tools"
  fi
fi

# micromamba records a package after those that it needs, so an interrupted run leaves no record.
unpacked() {
  compgen -G "$1/conda-meta/$1-*.json" >/dev/null
}

specifications=(intel-opencl-rt 'pocl-cpu>=7' cuda-nvcc-tools pyopencl rocm-device-libs clang-23 cuda-nvrtc 'mesa-lavapipe>=26')
[[ $goal == lint ]] && specifications=(pyopencl)
[[ $goal == programs ]] && specifications=(intel-opencl-rt 'pocl-cpu>=7')
# PyPI's PyTorch would bring gigabytes of CUDA's libraries.
[[ $goal == test-all ]] && specifications+=(ccache 'pytorch=2.13.0=cpu_generic_py311*')
[[ $goal == bench ]] && specifications+=(sleef)
[[ $goal == oldest-rust ]] && specifications=("rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' ../../Cargo.toml)")
[[ $goal == hosts ]] && specifications=(rust-std-aarch64-apple-darwin)
for specification in "${specifications[@]}"; do
  package=${specification%%[>=]*}
  unpacked "$package" && continue
  rm -rf "$package"
  # The linters of the Python program must see what it imports.
  beside=()
  [[ $package == pyopencl ]] && beside=(ruff mypy)
  # A standard library suits only the compiler of its release.
  [[ $goal == hosts ]] && beside=(rust-std-x86_64-pc-windows-msvc rust)
  if ! command -v micromamba >/dev/null; then
    left_out "conda-forge's $package, which takes micromamba"
  elif ! micromamba create -y -q -p "$PWD/$package" --override-channels -c conda-forge "$specification" "${beside[@]}"; then
    rm -rf "$package"
    left_out "conda-forge's $package, which micromamba could not install"
  fi
done
if [[ $goal == test-all ]] && unpacked pytorch; then
  pytorch/bin/python -m pip install -q --root-user-action ignore "$(grep ^triton= "$root/tests/requirements.txt")" ||
    left_out "Triton for PyTorch, which pip could not install"
fi
# Two more OpenCL loaders: CUDA's, which takes no layers, and the one in pyopencl's wheel.
if [[ $goal == test* && ! -d loaders ]]; then
  if unpacked pyopencl && pyopencl/bin/python -m pip install -q --root-user-action ignore --no-deps --target loaders.new \
    nvidia-cuda-opencl==13.5.25 pyopencl==2026.1.5; then
    mv loaders.new loaders
  else
    left_out "the loaders of CUDA and pyopencl, which pip could not install"
  fi
fi
if [[ $goal == bench && ! -d openmm ]] && unpacked pyopencl; then
  pyopencl/bin/python -m pip install -q --root-user-action ignore --no-deps --target openmm openmm
fi
if [[ $goal == bench && ! -d mkl ]] && unpacked pyopencl; then
  if pyopencl/bin/python -m pip install -q --root-user-action ignore --no-deps --prefix mkl.new mkl==2026.2.2; then
    mv mkl.new mkl
  else
    left_out "MKL, which pip could not install"
  fi
fi
# NVRTC is loaded by the name that it has in CUDA's toolkit.
for library in cuda-nvrtc/lib/libnvrtc.so.??; do
  [[ ! -e $library ]] || ln -sf "${library##*/}" cuda-nvrtc/lib/libnvrtc.so
done
for library in sleef/lib/libsleef.so.3 intel-opencl-rt/lib/{libsvml.so,libintlc.so.5}; do
  [[ ! -e $library ]] || ln -sf "../$library" lib/
done
