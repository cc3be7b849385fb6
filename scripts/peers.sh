#!/usr/bin/env bash
# Unpacks into target/peers the libraries that `make bench` races, without installing them. One
# that cannot be had is left out, and the benchmark says so.
set -euo pipefail
mkdir -p target/peers/lib
cd target/peers

if [[ ! -d libclc ]] && command -v apt-get >/dev/null && [[ -n $(apt-cache madison libclc-22) ]]; then
  apt-get download -qq libclc-22
  dpkg-deb -x libclc-22_*.deb libclc
fi

if ! command -v micromamba >/dev/null; then
  echo "Without micromamba, conda-forge's SLEEF 3.9, Intel's SVML and PoCL 7 are left out." >&2
  exit 0
fi
for package in sleef intel-opencl-rt pocl-cpu; do
  [[ -d $package ]] || micromamba create -y -q -p "$PWD/$package" -c conda-forge "$package"
done
ln -sf ../sleef/lib/libsleef.so.3 ../intel-opencl-rt/lib/{libsvml.so,libintlc.so.5} lib/
