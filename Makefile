PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
# The tests that need PyTorch, MediaWiki, Chromium, ffmpeg or beets run in .ci/run, which
# installs those.
TESTS ?= not torch and not mediawiki and not chromium and not ffmpeg and not beets
BENCHMARKS := classic crawl finding musicians extraction learned builtin auto auto_speed similar review app scale cluster tagging experiments

.PHONY: demo install test lint bench reference screenshots
.PRECIOUS: $(VENV)/with-%

demo: install
	@$(BIN)/genretui demo

install: $(VENV)/installed

test: $(VENV)/with-test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 -m "$(TESTS)"

lint: $(VENV)/with-lint $(VENV)/with-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(VENV)/with-bench
	@test -n "$(DATA)" || { echo "Name the folder of labelled sets: make bench DATA=DIR"; exit 2; }
	@for name in $(BENCHMARKS); do \
		echo "== $$name"; $(BIN)/python tests/benchmarks/$$name.py --data "$(DATA)" || exit; \
	done

reference: install
	$(BIN)/python -m tests.reference
	$(BIN)/python -m tests.ui.keys_page

screenshots: install
	$(BIN)/python tests/benchmarks/screenshots.py

$(VENV)/installed: pyproject.toml constraints.txt
	@echo "Installing into $(VENV)…" >&2
	@$(PYTHON) -m venv $(VENV)
	@$(INSTALL) --editable . >&2
	@touch $@

$(VENV)/with-%: $(VENV)/installed
	$(INSTALL) --editable ".[$*]"
	@touch $@
