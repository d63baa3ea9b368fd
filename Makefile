# `make demo` and `make test` set up all that they need on a Debian machine.

VENV   ?= .venv
PYTHON ?= python3
BIN    := $(VENV)/bin
JOBS   ?= auto
DEMO   := build/demo

DEMO_PACKAGES := g++ openssl python3-venv verilator
TEST_PACKAGES := $(DEMO_PACKAGES) chromium chromium-driver clang git iverilog lld openssh-client opensta \
                 pari-gp sdcc sdcc-ucsim valgrind yosys
# To read the files that a core folder has for other flows.
TEST_PACKAGES += ghdl tcl
# To run the C driver on small CPUs.
TEST_PACKAGES += avr-libc gcc-arm-none-eabi gcc-avr gcc-riscv64-unknown-elf libsimavr-dev
# For cocotb, which loads Python into the simulator as a shared library.
TEST_PACKAGES += libpython3-dev
# To build Mbed TLS with the PSA driver.
TEST_PACKAGES += bzip2 cmake

.PHONY: demo test test-long shards lint tools clean

demo: $(VENV)/.demo
	@scripts/apt-install $(DEMO_PACKAGES)
	$(BIN)/curvesmith build p256 -o $(DEMO)/p256
	openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out $(DEMO)/key.pem
	$(BIN)/curvesmith ecdsa sign $(DEMO)/p256 --key $(DEMO)/key.pem --message README.md -o $(DEMO)/signature.der
	openssl dgst -sha256 -prverify $(DEMO)/key.pem -signature $(DEMO)/signature.der README.md
	$(BIN)/curvesmith run hecc83-compact-tuned --scalar 0x123456789

# Verilator's lint of every preset is among the tests.
test: lint
	$(BIN)/pytest -n $(JOBS) --dist worksteal --durations 15

# Every shard, or those named as in SHARDS="walk cores-1". What has passed on this source is skipped.
test-long: tools
	@shards="$(SHARDS)"; [ -n "$$shards" ] || shards=$$($(BIN)/python -m tests.support.shards) || exit; \
	failed=; for shard in $$shards; do \
	    echo "Shard $$shard"; \
	    $(BIN)/pytest -n $(JOBS) --dist worksteal -m long --shard=$$shard --resume --durations 5 \
	        || failed="$$failed $$shard"; \
	done; \
	[ -z "$$failed" ] || { echo "These shards failed:$$failed"; exit 1; }

shards: $(VENV)/.test
	@$(BIN)/python -m tests.support.shards

lint: tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

tools: $(VENV)/.test
	@scripts/apt-install $(TEST_PACKAGES)

$(BIN)/pip:
	@scripts/apt-install $(DEMO_PACKAGES)
	$(PYTHON) -m venv $(VENV)

$(VENV)/.demo: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

$(VENV)/.test: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@

clean:
	rm -rf build $(VENV)
