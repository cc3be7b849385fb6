SHELL := bash
OXCLC := target/release/oxclc
SWEEP := --samples 200000 --exhaustive --state target/sweep.jsonl
TIERED = $(shell sed -n 's/^| `[a-z]* \([a-z0-9_]*\).*has a spec tier.*/\1/p' docs/builtins.md)
EXACT = $(shell sed -n 's/^| `[a-z]* \([a-z0-9_]*\).*has an exact tier.*/\1/p' docs/builtins.md)
PYTHON_TOOLS := target/peers/pyopencl/bin
SHIPPED_PYTHON := python/oxclc/*.py src/exec/vendors/*.py
# These import Triton, Numba or OpenMM, which only `make test-all` or `make bench` installs.
WITH_CONSUMERS := $(wildcard tests/suite/vendors/every_*.py examples/*/*.py benches/*/*.py)
# These import OpenCV or tinygrad, which only `make programs` installs.
WITH_PROGRAMS := tests/programs/use_opencv.py tests/programs/use_tinygrad.py
CLANG_TIDY = $(firstword $(shell for n in -22 -19 -15 ''; do command -v clang-tidy$$n; done) clang-tidy)

.PHONY: demo c wheel test test-all programs lint oldest-rust hosts bench bench-exact bench-host bench-model figures accuracy reference fit hard-cases

# Builds the libraries into dist/, and prices options on a device.
demo:
	@bash scripts/setup.sh demo
	cargo build --release --locked --bins --examples
	@mkdir -p dist
	for target in $$($(OXCLC) list --targets) amdgcn-amd-amdhsa; do $(OXCLC) build --target $$target -o dist/oxclc-$$target.bc || exit; done
	for cpu in x86-64-v3 x86-64-v4; do $(OXCLC) build --target x86_64 --cpu $$cpu -o dist/oxclc-$$cpu.bc || exit; done
	$(OXCLC) build --target spirv64 -o dist/oxclc-spirv64.spv
	@echo; target/release/examples/black_scholes

# Builds the C library and its header into dist/, and installs the math library below it.
c:
	@bash scripts/setup.sh demo
	cargo build --release --locked -p oxclc-c -p oxclc
	@mkdir -p dist
	cp target/release/liboxclc_host.a dist/
	target/release/oxclc-c-header >dist/oxclc_host.h
	$(OXCLC) install --prefix dist

# Builds the Python wheel into dist/, with maturin. It has the program, libdevice and OCML.
PROFILE ?= release
WHEELS ?= dist
wheel: BUILD := cargo run -q --locked --profile $(PROFILE) -- build
wheel:
	$(BUILD) --target nvptx64 --api libdevice --llvm 7 -o python/oxclc/libdevice.10.bc
	$(BUILD) --target amdgcn --api ocml --llvm 22 -o python/oxclc/ocml.bc
	maturin build --locked --profile $(PROFILE) --out "$(WHEELS)"

# Writes dist/gpu-kit, for a machine that has only NVIDIA's driver. Its program is linked against
# glibc 2.17, which the host's libgcc_s is too new for, but the kit's machine has its own.
.PHONY: gpu-kit
gpu-kit: SYSROOT := $(CURDIR)/target/sysroot/x86_64-conda-linux-gnu/sysroot
gpu-kit:
	@bash scripts/setup.sh demo
	@bash scripts/peers.sh gpu-kit
	[[ -d "$(SYSROOT)" ]] || micromamba create -y -q -p "$(CURDIR)/target/sysroot" --override-channels -c conda-forge sysroot_linux-64=2.17
	cargo rustc --release --locked --bin oxclc -- -Cstrip=symbols -L"$(SYSROOT)/usr/lib64" \
		-Clink-arg={--sysroot="$(SYSROOT)",-B"$(SYSROOT)/usr/lib64",-Xlinker,--allow-shlib-undefined}
	rm -rf dist/gpu-kit && mkdir -p dist
	$(OXCLC) gpu-kit make --libdevice target/peers/cuda-nvcc-tools/nvvm/libdevice/libdevice.10.bc -o dist/gpu-kit
	@size=$$(du -sm dist/gpu-kit | cut -f1); echo "It takes $$size MiB, and may take 40."; ((size <= 40))

test:
	@bash scripts/setup.sh test
	@bash scripts/peers.sh test
	cargo test --workspace --locked --features oxclc/slice

# The tests, with object code for every overload rather than for a sample, an install from git,
# Triton, Numba, CUDA, HIP, the wheel and Wine.
test-all: hosts
	@bash scripts/setup.sh wine
	@bash scripts/peers.sh test-all
	OXCLC_EVERY_OVERLOAD=1 $(MAKE) test
	cargo test --workspace --locked --features oxclc-slice/test-all --test bits

# Runs ffmpeg, OpenCV, tinygrad, CLBlast and hashcat under `oxclc exec`, on Intel's runtime and PoCL.
# `make programs ONLY="ffmpeg opencv"` runs just those.
programs:
	@bash scripts/setup.sh programs
	@bash scripts/peers.sh programs
	cargo build --release --locked
	target/peers/programs/bin/python tests/programs/main.py $(OXCLC) $(ONLY)

lint:
	@bash scripts/setup.sh test
	cargo fmt --all --check
	rustfmt --check --edition 2024 examples/*/src/*.rs examples/*/build.rs benches/*/*/src/*.rs
	cargo clippy --workspace --all-targets --features embed --locked -- -D warnings
	RUSTDOCFLAGS='-D warnings' cargo doc --workspace --no-deps --locked
	shellcheck .ci/run scripts/*.sh src/cli/kit/run.sh
	@bash scripts/peers.sh lint
	$(PYTHON_TOOLS)/ruff check --no-cache --line-length 100 --select E,F,W,I,B,ANN tests/{suite/*,programs}/*.py $(SHIPPED_PYTHON) {benches,examples}/*/*.py
	$(PYTHON_TOOLS)/mypy --strict --cache-dir target/mypy $(filter-out $(WITH_CONSUMERS),$(wildcard tests/suite/*/*.py)) $(SHIPPED_PYTHON)
	$(PYTHON_TOOLS)/mypy --strict --cache-dir target/mypy --ignore-missing-imports --allow-untyped-decorators $(WITH_CONSUMERS)
	$(PYTHON_TOOLS)/mypy --strict --cache-dir target/mypy $(filter-out $(WITH_PROGRAMS),$(wildcard tests/programs/*.py))
	$(PYTHON_TOOLS)/mypy --strict --cache-dir target/mypy --ignore-missing-imports $(WITH_PROGRAMS)
	@mkdir -p target/include
	cargo run -q --locked -p oxclc-c >target/include/oxclc_host.h
	$(CLANG_TIDY) --quiet tests/suite/*/*.c examples/*/*.c -- -Wall -Wextra -Iinclude -Itarget/include
	$(CLANG_TIDY) --quiet {benches,examples,src/*,tests/*}/*/*.cl -- -Wall -Wextra -Iinclude --target=spir64 -cl-std=CL2.0
	$(CLANG_TIDY) --quiet examples/*/*.cu -- -Wall -Wextra --cuda-device-only -nogpuinc -nogpulib
	[[ ! -d target/peers/hip ]] || $(CLANG_TIDY) --quiet examples/*/*/*.cu -- -Wall -Wextra -xhip --cuda-device-only -nogpulib --rocm-path=target/peers/hip/usr -D__AMDGCN_WAVEFRONT_SIZE=64

# Checks the crates with the oldest Rust that they claim, where micromamba can fetch it.
oldest-rust: RUST := $(CURDIR)/target/peers/rust/bin
oldest-rust:
	@bash scripts/peers.sh oldest-rust
	[[ ! -d "$(RUST)" ]] || PATH="$(RUST):$$PATH" RUSTC="$(RUST)/rustc" cargo check --workspace --locked --target-dir target/oldest-rust

# Checks the crates for Windows and macOS, where micromamba can fetch their standard libraries.
hosts:
	@bash scripts/peers.sh hosts
	bash scripts/hosts.sh

# `make bench ONLY="exp log"` races just those.
bench:
	@bash scripts/setup.sh bench
	@bash scripts/peers.sh bench
	LD_LIBRARY_PATH="$(CURDIR)/target/peers/lib" cargo bench --locked --bench speed -- $(ONLY)
	$(if $(ONLY),,cargo bench --locked --bench pocl --bench source --bench library --bench vendor)

# Races the math library, the slices and scalar calls, and rewrites their table.
bench-host:
	@bash scripts/setup.sh bench
	@bash scripts/peers.sh bench
	cargo build --release --manifest-path benches/host/rust/Cargo.toml --target-dir target/entrants
	LD_LIBRARY_PATH="$(CURDIR)/target/peers/lib" cargo bench --locked --bench host -- target/entrants/release/libentrants.so >target/host-table.md
	target/entrants/release/entrants >target/formula-table.md
	mv target/{host,formula}-table.md docs/figures/

# Races the exact tier through each interface, and rewrites its table.
bench-exact:
	@bash scripts/setup.sh bench
	@bash scripts/peers.sh bench
	cargo build --release --manifest-path benches/host/rust/Cargo.toml --target-dir target/entrants
	LD_LIBRARY_PATH="$(CURDIR)/target/peers/lib" cargo bench --locked --bench exact -- target/entrants/release/libentrants.so >target/exact-table.md
	mv target/exact-table.md docs/figures/

# Races the builtins as C, CUDA, GLSL and WGSL, and rewrites their table.
.PHONY: bench-languages
bench-languages:
	@bash scripts/setup.sh bench
	@bash scripts/peers.sh bench
	LD_LIBRARY_PATH="$(CURDIR)/target/peers/cuda-nvrtc/lib" LP_NUM_THREADS=1 MESA_SHADER_CACHE_DISABLE=true \
		VK_ICD_FILENAMES="$$(echo "$(CURDIR)"/target/peers/mesa-lavapipe/share/vulkan/icd.d/*.json)" \
		cargo bench --locked --bench languages >target/languages-table.md
	mv target/languages-table.md docs/figures/

# Runs the math tests of CPython, NumPy and SciPy with the math library under LD_PRELOAD.
.PHONY: test-preload
test-preload:
	@bash scripts/setup.sh python
	cargo run -q --locked -- build --target $$(uname -m)-linux-gnu --api libm -o target/liboxclc_libm.so
	bash scripts/preload.sh target/liboxclc_libm.so

# Rewrites the table of cycles on cores that llvm-mca models.
bench-model:
	@bash scripts/setup.sh test
	@bash scripts/peers.sh bench
	cargo bench --locked --bench model >target/model-table.md
	mv target/model-table.md docs/figures/

# Rewrites the tables and the chart of speed.
figures:
	@bash scripts/setup.sh bench
	@bash scripts/peers.sh bench
	LD_LIBRARY_PATH="$(CURDIR)/target/peers/lib" cargo bench --locked --bench speed >target/speed-table.md
	cargo bench --locked --bench vendor >target/vendor-table.md
	cargo bench --locked --bench pocl >target/pocl-table.md
	mv target/{speed,vendor,pocl}-table.md target/tmp/speed.svg docs/figures/

# Rewrites the tables of errors. It takes over an hour, and goes on where it was stopped.
# Screening is much faster with this CPU's own instructions.
accuracy: OXCLC := target/native/release/oxclc
accuracy:
	@bash scripts/setup.sh demo
	RUSTFLAGS='-C target-cpu=native' cargo build --release --locked --target-dir target/native
	$(OXCLC) verify math extra common geometric $(SWEEP) >target/accuracy-table.md
	$(OXCLC) verify --accuracy spec $(TIERED) $(SWEEP) >target/accuracy-table-spec.md
	$(OXCLC) verify --accuracy exact $(EXACT) $(SWEEP) >target/accuracy-table-exact.md
	mv target/accuracy-table{,-spec,-exact}.md docs/figures/

# Rewrites the list of builtins.
reference:
	cargo run --locked -- list --markdown >target/builtins.md
	mv target/builtins.md docs/

# Rewrites builtins/src/fit/ from the recipes in tools/fit/.
fit:
	@bash scripts/setup.sh demo
	cargo run --locked -p oxclc-fit

# Rewrites the exact tier's list of the floats that a double cannot round, and the doubles that test it.
hard-cases:
	@bash scripts/setup.sh demo
	cargo run --release --locked -p oxclc-hard
