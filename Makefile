# Every target sets up .venv first if it has to. Choose the interpreter with PYTHON=python3.12.
VENV ?= .venv
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := $(VENV)/Scripts
else
PYTHON ?= python3
BIN := $(VENV)/bin
endif
READY := $(VENV)/.ready
# The tests that run again with every index into the engine's arrays checked.
CHECKED := tests/engine tests/bodies/test_bouncing.py tests/bodies/test_tops.py \
	tests/drum/test_drum_model.py tests/systems/test_corners.py tests/systems/test_awkward.py \
	tests/world/test_threads.py tests/world/test_islands.py --ignore tests/engine/test_linking.py

.PHONY: demo test test-slow lint drift benchmark images setup

demo: $(READY)
	"$(BIN)/cradle-sym" run examples/desk.toml --out demo

test: $(READY)
	"$(BIN)/python" -m pytest -n auto -m "not slow"

test-slow: $(READY)
	"$(BIN)/python" -m pytest -n auto -m slow
	NUMBA_BOUNDSCHECK=1 "$(BIN)/python" -m pytest -n auto $(CHECKED)

lint: $(READY)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/python" .ci/lint_imports.py
	.ci/lint_browser

drift: $(READY)
	"$(BIN)/cradle-sym" regenerate --check

benchmark: $(READY)
	"$(BIN)/python" -m pip install --quiet --only-binary heyoka --editable ".[benchmark]"
	"$(BIN)/python" benchmarks/peers.py
	"$(BIN)/python" benchmarks/chains.py
	"$(BIN)/python" benchmarks/precision.py --out docs/images/precision.png
	"$(BIN)/python" benchmarks/scaling.py
	"$(BIN)/python" benchmarks/startup.py
	"$(BIN)/python" benchmarks/contact.py
	"$(BIN)/python" benchmarks/systems.py
	"$(BIN)/python" benchmarks/friction.py
	"$(BIN)/python" benchmarks/fits.py
	"$(BIN)/python" benchmarks/world.py
	"$(BIN)/python" benchmarks/lab.py

images: $(READY)
	"$(BIN)/python" docs/images/rebuild.py

setup: $(READY)

$(READY): pyproject.toml
	@"$(PYTHON)" -c "import sys; sys.exit(sys.version_info < (3, 11) and \
	'cradle-sym needs Python 3.11 or later. Name one, as in: make PYTHON=python3.12')"
	@"$(BIN)/python" -m pip --version >/dev/null 2>&1 || "$(PYTHON)" -m venv "$(VENV)"
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	@touch "$@"
