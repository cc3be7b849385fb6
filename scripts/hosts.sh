#!/usr/bin/env bash
# Runs `cargo check` for Windows and macOS, with the Rust that `peers.sh hosts` has unpacked.
set -euo pipefail

rust=$PWD/target/peers/rust-std-aarch64-apple-darwin/bin
if [[ ! -d $rust ]]; then
  echo "SKIPPED: the check for Windows and macOS, whose standard libraries take micromamba" >&2
  exit 0
fi
export PATH=$rust:$PATH RUSTC=$rust/rustc CARGO_TARGET_DIR=target/hosts
# Warnings are errors, since code that only Linux uses would otherwise go unnoticed.
export RUSTFLAGS='-D warnings'
check=(cargo check --locked --workspace --exclude oxclc-fit --exclude oxclc-hard --features slice)

"${check[@]}" --target x86_64-pc-windows-msvc

# MPFR cannot be built for macOS from here. A check needs only what its build script learns from
# the C headers, and that is the same on every 64-bit Unix.
learned=$(cargo check --locked -p gmp-mpfr-sys --message-format json |
  sed -n '/build-script-executed.*gmp-mpfr-sys/s/.*"out_dir":"\([^"]*\)".*/\1/p')
script=target.aarch64-apple-darwin.gmp
"${check[@]}" --target aarch64-apple-darwin \
  --config "$script.limb_bits='64'" --config "$script.rustc-env.OUT_DIR='$learned'"
