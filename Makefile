OXCLC := target/release/oxclc
TARGETS := x86_64 aarch64 riscv64 spir spir64 spirv32 spirv64 nvptx64 amdgcn
CLANG_TIDY = $(firstword $(shell for n in -22 -19 -15 ''; do command -v clang-tidy$$n; done) clang-tidy)

.PHONY: demo test test-all lint bench accuracy fit

# Builds the libraries into dist/, and prices options on a device.
demo:
	@bash scripts/setup.sh demo
	cargo build --release --locked --bins --examples
	@mkdir -p dist
	for target in $(TARGETS); do $(OXCLC) build --target $$target -o dist/oxclc-$$target.bc || exit; done
	for cpu in x86-64-v3 x86-64-v4; do $(OXCLC) build --target x86_64 --cpu $$cpu -o dist/oxclc-$$cpu.bc || exit; done
	$(OXCLC) build --target spirv64 -o dist/oxclc-spirv64.spv
	@echo; target/release/examples/black_scholes

test:
	@bash scripts/setup.sh test
	@bash scripts/peers.sh test
	cargo test --workspace --locked

# The tests, with object code generated for every overload rather than for a sample.
test-all:
	OXCLC_EVERY_OVERLOAD=1 $(MAKE) test

lint:
	@bash scripts/setup.sh test
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	shellcheck .ci/run scripts/*.sh
	$(CLANG_TIDY) --quiet tests/suite/*.c -- -Wall -Wextra
	$(CLANG_TIDY) --quiet benches/*/*.cl examples/*/*.cl -- -Wall -Wextra --target=spir64 -cl-std=CL2.0

# `make bench ONLY="exp log"` races just those.
bench:
	@bash scripts/setup.sh bench
	@bash scripts/peers.sh bench
	LD_LIBRARY_PATH="$(CURDIR)/target/peers/lib" cargo bench --locked --bench speed -- $(ONLY)
	$(if $(ONLY),,cargo bench --locked --bench pocl --bench library)

# Rewrites the table of errors. It takes most of an hour, and goes on where it was stopped.
accuracy:
	@bash scripts/setup.sh demo
	cargo build --release --locked
	$(OXCLC) verify math common geometric --samples 400000 --exhaustive \
	  --state target/sweep.jsonl >target/accuracy-table.md
	mv target/accuracy-table.md docs/

# Rewrites builtins/src/fit/ from the recipes in fit/.
fit:
	@bash scripts/setup.sh demo
	cargo run --locked -p oxclc-fit
