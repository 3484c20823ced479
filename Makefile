PYTHON ?= python3
SEEDS ?= 0-9999
GGUF ?= .local-model/smol.gguf
LAPS ?= 3
BIN := .venv/bin
INSTALLED := .venv/.installed
SUDO := $(if $(filter 0,$(shell id -u)),,sudo -n)

.PHONY: install demo test pytest lint chromium test-long test-faults test-install test-local-model simulate rehearse mutate bench screenshot docs pins

install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "coachbench needs Python 3.11 or later. Name one with: make PYTHON=python3.11")'
	@echo "Installing coachbench into .venv" >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
	@$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -r requirements.txt -e .
	@touch $@

demo: install
	@$(BIN)/coachbench demo

test: chromium
	@$(MAKE) --no-print-directory -j 2 lint pytest

# Three workers for two cores, since the browser tests, which go first, spend much time waiting.
# With no bytecode, each of the processes that the tests start would compile our source again.
pytest: chromium
	$(BIN)/python -m compileall -q pipelines workbench bridge
	env -u PYTHONDONTWRITEBYTECODE OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 3 --dist loadfile --no-loadscope-reorder

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check --quiet .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/marimo check --strict notebooks

# The browser tests use the system's Chromium, and a font that has Hangul.
chromium: install
	@$(BIN)/python -m tests.support.chromium \
	|| { command -v apt-get >/dev/null && $(SUDO) apt-get update -qq \
		&& $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium-headless-shell fonts-noto-cjk >/dev/null; } \
	|| { echo "The browser tests need Chromium, which could not be installed. Install it (sudo apt-get install chromium;" \
		"sudo dnf install chromium; brew install --cask google-chrome), or set CHROMIUM to its path." >&2; exit 1; }

test-long: install
	HYPOTHESIS_PROFILE=long $(BIN)/pytest -q -n 2 tests/generative tests/spec/diary/test_reading_tables.py tests/spec/chat/test_answers.py tests/crash

test-faults: install
	$(BIN)/python -m tests.crash.long bytes
	$(BIN)/python -m tests.crash.long calls
	RACE_LAPS=10 $(BIN)/pytest -q tests/crash/test_races.py

test-install: chromium
	$(BIN)/pytest -q tests/shipping/installs.py tests/shipping/deployment.py

# It needs llama.cpp's llama-server on the PATH. GGUF=FILE tries a model of your own.
test-local-model: install $(GGUF)
	$(BIN)/python -m tests.local_model.run $(GGUF) $(LAPS)

.local-model/smol.gguf: | install
	$(BIN)/uv run --quiet --script tests/local_model/small_model.py $@

simulate: install
	$(BIN)/python -m tests.crash.long seeds $(SEEDS)

rehearse: install
	$(BIN)/python -m tests.rehearsal.long $(OPTIONS)

# ONLY="gates outbox" mutates just the modules with those words in their paths.
mutate: install
	$(BIN)/uv pip install --quiet --python $(BIN)/python -c requirements.txt -r pyproject.toml --extra mutate
	POLARS_MAX_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m tests.mutation.run $(ONLY)

bench: chromium
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -c requirements.txt -r pyproject.toml --extra bench
	$(BIN)/python -m tests.benchmarks.batch
	$(BIN)/python -m tests.benchmarks.everyday
	$(BIN)/python -m tests.benchmarks.checkins
	$(BIN)/python -m tests.benchmarks.importing
	$(BIN)/python -m tests.benchmarks.meals
	$(BIN)/python -m tests.benchmarks.screens
	$(BIN)/python -m tests.benchmarks.cohort
	$(BIN)/python -m tests.benchmarks.estimate

screenshot: chromium
	$(BIN)/python -m tests.docs.screenshot

docs: install
	$(BIN)/python -m tests.docs.generated
	$(BIN)/python -m tests.docs.schemas
	$(BIN)/python -m tests.frozen.surface

pins: install
	$(BIN)/uv pip compile --quiet pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate -o requirements.txt
