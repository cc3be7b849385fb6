#!/usr/bin/env bash
# Installs what one of the Makefile's goals needs: setup.sh demo|bench|test|wine|programs|python
set -euo pipefail

goal=${1:?usage: setup.sh demo|bench|test|wine|programs|python}
stamp="target/.setup-$goal"

# gcc, make and m4 build the MPFR that is the tests' oracle.
packages=(build-essential m4 ocl-icd-opencl-dev pocl-opencl-icd)
case $goal in
  bench) packages+=(glslang-tools libsleef3 libvulkan1) ;;
  test) packages+=(cmake git glslang-tools mesa-opencl-icd mesa-vulkan-drivers pkg-config qemu-user shellcheck spirv-tools xz-utils) ;;
  programs) packages+=(ffmpeg hashcat libclblast1 python3-venv) ;;
  # CPython's own tests come with that.
  python) packages+=(python3-full) ;;
  wine) [[ $(uname -m) == x86_64 ]] && packages+=(wine wine64) ;;
esac
[[ $goal == test && $(uname -m) != aarch64 ]] && packages+=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross)

if ! command -v apt-get >/dev/null; then
  tools=(cc m4)
  [[ $goal == test ]] && tools+=(aarch64-linux-gnu-gcc cmake git glslangValidator pkg-config qemu-aarch64 qemu-ppc64le qemu-riscv64 shellcheck spirv-val xz)
  [[ $goal == programs ]] && tools+=(ffmpeg hashcat python3)
  missing=()
  for tool in "${tools[@]}"; do
    command -v "$tool" >/dev/null || missing+=("$tool")
  done
  compgen -c clang | grep -Eq '^clang(-[0-9]+)?$' || missing+=("clang 15 or later")
  compgen -G "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}/*.icd" >/dev/null || missing+=("PoCL and an OpenCL ICD loader")
  if ((${#missing[@]})); then
    printf 'This system has no apt-get. Please install:\n' >&2
    printf '  %s\n' "${missing[@]}" >&2
    printf "Debian's packages are: %s, and clang-N, llvm-N, lld-N and llvm-spirv-N.\n" "${packages[*]}" >&2
    exit 1
  fi
  exit 0
fi

installed() {
  local package
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || return 1
  done
}

offered() {
  [[ -n $(apt-cache madison "$1") ]]
}

as_root() {
  if ((EUID == 0)); then env "$@"; else sudo env "$@"; fi
}

# The stamp lists the packages chosen last time, which saves asking the package index again.
if [[ $stamp -nt $0 ]] && mapfile -t chosen <"$stamp" && installed "${chosen[@]}"; then
  exit 0
fi
as_root apt-get update -qq

# Devices need the oldest LLVM, and the tests the newest too. Only the slower commands take 19.
newest=
for version in 15 19 22; do
  offered "clang-$version" || continue
  [[ $goal == test && $version == 19 ]] && offered clang-22 && continue
  newest=$version
  packages+=("clang-$version" "llvm-$version")
  if ((version < 20)) && offered "llvm-spirv-$version"; then
    packages+=("llvm-spirv-$version")
  fi
  [[ $goal == demo || $goal == programs ]] && break
done
if [[ -z $newest ]]; then
  echo "This distribution offers none of clang-15, clang-19 and clang-22." >&2
  exit 1
fi
[[ $goal == test ]] && packages+=("clang-tidy-$newest" "lld-$newest")

installed "${packages[@]}" ||
  as_root DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
mkdir -p target
printf '%s\n' "${packages[@]}" >"$stamp"
