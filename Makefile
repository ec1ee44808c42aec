PYTHON ?= python3
BIN := .venv/bin
PEER := .venv/peer/bin/proof-of-done
# The versions that the end-to-end tests are known to pass with.
CLIENTS ?= @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @anthropic-ai/claude-agent-sdk@0.3.358 \
	@github/copilot@1.0.102 @google/gemini-cli@0.72.0

.PHONY: demo test lint docs bench clients prices tools

demo: .venv/.product
	@$(BIN)/rashomon demo

test: .venv/.tools
	$(BIN)/pytest -q -n auto --dist worksteal $(if $(ALL),,-m 'not slow')

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

docs: .venv/.product
	$(BIN)/python scripts/rule_reference.py > docs/rules.md

bench: .venv/.tools $(PEER)
	BENCH_PEER="$(abspath $(PEER))" PYTHONPATH=tests $(BIN)/python -m bench $(ONLY)

clients:
	npm install --prefix .clients --no-audit --no-fund --no-package-lock --ignore-scripts $(CLIENTS)

prices: .venv/.product
	rm -rf .venv/litellm && $(BIN)/python -m pip download -q --no-deps --only-binary :all: -d .venv/litellm litellm
	$(BIN)/python scripts/update_prices.py .venv/litellm/*.whl

tools:
	micromamba create -q -y -p "$(CURDIR)/.tools" -c conda-forge actionlint git-lfs

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "rashomon needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

$(PEER): | $(BIN)/python
	$(BIN)/python -m venv .venv/peer
	.venv/peer/bin/python -m pip install -q proof-of-done==0.1.1

.venv/.product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	@touch $@

.venv/.tools: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e '.[dev]'
	@touch $@ .venv/.product
