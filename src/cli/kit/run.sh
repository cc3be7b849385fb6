#!/bin/sh
# Tests and times oxclc's builtins on this machine's NVIDIA GPU. `run.sh --help` has the options.
kit=$(dirname -- "$0")
exec "$kit/oxclc" gpu-kit run "$@" -- "$kit"
