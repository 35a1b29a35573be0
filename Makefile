# Needs Rust, a C compiler and Python. Everything else is installed into $(CACHE) on first use.

CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/tack
VENV := $(CACHE)/venv
BIN := $(or $(CARGO_TARGET_DIR),target)/debug
PYTHON ?= python3
# The tests mostly wait, so more workers than cores still pays. Each has its own cluster and emulator.
WORKERS ?= 3
PYTEST := "$(VENV)/bin/python" -m pytest -n $(WORKERS) --dist worksteal

# `make test SERVICES="s3 kms"` builds and tests only those services, and builds those that they refer to.
# `make dev` takes it too.
SERVICES ?=
controllers = $(foreach service,$(1),--bin tack-$(service)-controller)
# Selecting these too gives most dependencies the workspace's features, so that they are not compiled again.
TOOLING := -p tack-generate -p kubectl-tack -p tack-testkit

export PYTHONPATH := $(CURDIR)/tests
export TACK_TEST_PYTHON := $(VENV)/bin/python

.NOTPARALLEL:
.PHONY: help demo dev test test-faults test-aws lint generate build survey breadth bench image dist generator tools venv rust

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' Makefile

demo: tools generate ## Create, repair and delete a VPC + IAM + EKS stack on a local cluster and an AWS emulator
	cargo build --workspace --locked --bin kubectl-tack $(call controllers,iam ec2 eks)
	"$(VENV)/bin/python" -m demo

dev: tools generate ## Run the local stack for kubectl until Ctrl-C, with every controller or those of SERVICES="iam s3"
	cargo build --workspace --locked $(if $(SERVICES),--bin kubectl-tack $(call controllers,$(SERVICES)))
	"$(VENV)/bin/python" -m demo.dev $(SERVICES)

test: tools generator ## Check that generated files are current, then run all tests, or those of SERVICES="s3 kms"
	"$(BIN)/tack-generate" check $(SERVICES)
ifeq ($(SERVICES),)
	cargo build --workspace --locked
	cargo test --workspace --locked
	$(PYTEST)
else
	needed=$$("$(VENV)/bin/python" -m lifecycle $(SERVICES)) \
	  && cargo build --workspace --locked $$(printf -- '--bin tack-%s-controller ' $$needed)
	cargo test --locked $(TOOLING) $(SERVICES:%=-p tack-%-controller) --lib --test faults
	$(PYTEST) tests/lifecycle tests/emulator_tests -k '$(SERVICES:%=% or) $(firstword $(SERVICES))'
endif

test-faults: tools build ## Run the whole fault sweep, 10,000 simulated histories, and the SIGKILL tests
	TACK_FAULTS=all cargo test --workspace --locked --test faults -- --nocapture
	TACK_HISTORIES=10000 cargo test --release --workspace --locked --test simulation -- --nocapture
	$(PYTEST) -m sigkill

# Only the command line counts, so that a stray variable in the environment cannot choose an account or spend money.
given = $(if $(filter command line,$(origin $(1))),--$(2)='$($(1))')

test-aws: tools build ## Run the lifecycle cases against real AWS: ACCOUNT=<ID> REGION=<region> (docs/testing.md)
	exec "$(VENV)/bin/python" -m real_aws $(call given,ACCOUNT,account) $(call given,REGION,region) \
	  $(or $(call given,ENDPOINT,endpoint),--real) $(call given,CASES,cases) $(call given,PAID,paid) \
	  $(call given,PATIENCE,patience) $(call given,LIST,list) $(call given,CLEAN,clean)

lint: rust venv ## Run rustfmt, clippy, ruff and mypy
	cargo fmt --all --check
	"$(VENV)/bin/ruff" format --check .
	"$(VENV)/bin/ruff" check .
	"$(VENV)/bin/mypy"
	cargo clippy --workspace --all-targets --locked -- -D warnings

generate: generator ## Write each service's code, CRDs, chart and IAM policy from its generator.yaml
	"$(BIN)/tack-generate" generate

build: rust ## Build the controllers, the generator and kubectl-tack (dev profile)
	cargo build --workspace --locked

survey: venv rust ## Run `init` on every AWS model, and a draw of its kinds through their lives on moto; ARGS=--help
	cargo build --workspace --locked --bin tack-generate --example engine_pipe
	"$(BIN)/tack-generate" survey
	"$(VENV)/bin/python" -m survey $(ARGS)

breadth: venv generator ## Check that what `init` writes compiles, for ten services across all protocols
	"$(VENV)/bin/python" -m breadth

bench: tools ## Benchmark release builds; PEER=... measures other controllers too, ARGS=... picks cases (docs/performance.md)
	cargo build --release --workspace --locked --bin tack-generate $(call controllers,iam ec2 eks s3)
	"$(VENV)/bin/python" -m bench $(ARGS)

image: rust ## Build the image of all controllers, or of SERVICE=iam, into dist/ (needs buildah)
	packaging/image.sh --service '$(SERVICE)'

dist: rust ## Build release archives into dist/
	packaging/dist.sh

# Always --workspace: another selection of crates means other features, and compiling aws-sdk-ec2 again.
generator: rust
	cargo build --workspace --locked --bin tack-generate

tools: rust venv
	@"$(VENV)/bin/python" -m harness >/dev/null

# Compares contents, not times, so that a second checkout reuses the environment.
venv:
	@cmp -s tests/requirements.txt "$(VENV)/requirements.txt" || { \
	  "$(PYTHON)" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null \
	    || { echo "Python 3.11 or later is missing: install it, or name one with PYTHON=..." >&2; exit 1; }; \
	  "$(PYTHON)" -c 'import ensurepip, venv' 2>/dev/null \
	    || { echo "Python's venv module is missing: on Debian and Ubuntu, install python3-venv" >&2; exit 1; }; \
	  echo "Installing tests/requirements.txt into $(VENV)"; \
	  "$(PYTHON)" -m venv --clear "$(VENV)" \
	    && "$(VENV)/bin/python" -m pip install --quiet --disable-pip-version-check -r tests/requirements.txt \
	    && cp tests/requirements.txt "$(VENV)/requirements.txt"; }

rust:
	@cargo --version >/dev/null 2>&1 || { echo "Rust is missing: install it with rustup" >&2; exit 1; }
	@command -v $(firstword $(CC)) >/dev/null \
	  || { echo "A C compiler is missing ($(CC)): install gcc or clang, which Rust links with" >&2; exit 1; }
