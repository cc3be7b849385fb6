#!/usr/bin/env bash
# Unpacks other libraries and runtimes into target/peers, without installing them:
# peers.sh test|bench. One that cannot be had is left out, and what wanted it says so.
set -euo pipefail
goal=${1:?usage: peers.sh test|bench}
mkdir -p target/peers/lib
cd target/peers

if [[ $goal == bench && ! -d libclc ]] && command -v apt-get >/dev/null && [[ -n $(apt-cache madison libclc-22) ]]; then
  apt-get download -qq libclc-22
  dpkg-deb -x libclc-22_*.deb libclc
fi

if ! command -v micromamba >/dev/null; then
  echo "Without micromamba, what conda-forge has is left out: Intel's runtime, PoCL 7 and others." >&2
  exit 0
fi
packages=(intel-opencl-rt pocl-cpu cuda-nvcc-tools)
[[ $goal == bench ]] && packages+=(sleef rocm-device-libs)
for package in "${packages[@]}"; do
  [[ -d $package ]] || micromamba create -y -q -p "$PWD/$package" -c conda-forge "$package" ||
    rm -rf "$package"
done
for library in sleef/lib/libsleef.so.3 intel-opencl-rt/lib/{libsvml.so,libintlc.so.5}; do
  [[ ! -e $library ]] || ln -sf "../$library" lib/
done
