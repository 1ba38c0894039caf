PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint gensim other-browsers animation

run: .venv/has-test
	$(BIN)/ldaviz

test: .venv/has-dev
	$(BIN)/pytest --numprocesses 2 --dist worksteal

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

other-browsers: .venv/has-browsers
	$(BIN)/pytest tests/e2e/other_browsers.py

animation: .venv/has-dev
	$(BIN)/python -m docs.animate

# gensim is a peer in tests and benchmarks. It has no build for Python 3.15, so it runs apart.
gensim: .venv/gensim/bin/python

.venv/gensim/bin/python: | .venv/has-dev
	micromamba create --yes --quiet --prefix $(CURDIR)/.venv/gensim --channel conda-forge \
		python=3.14 gensim

bench-%: .venv/has-bench
	$(BIN)/python -m benchmarks.$*

IS_NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 15))' 2>/dev/null
TOO_OLD := ldaviz needs Python 3.15 or later, which $(PYTHON) is not. \
	Name one, as in: make $(MAKECMDGOALS) PYTHON=python3.15

# One marker for each extra in pyproject.toml that is installed. A .venv whose Python is too old
# or gone, or whose first install failed, is made afresh, so that a retry with another can succeed.
.PRECIOUS: .venv/has-%
.venv/has-%: pyproject.toml $(BIN)/python
	@if test -e .venv/unfinished || ! $(BIN)/python $(IS_NEW_ENOUGH); then \
		$(PYTHON) $(IS_NEW_ENOUGH) || { echo "$(TOO_OLD)" >&2; exit 1; }; \
		rm -rf .venv && mkdir .venv && touch .venv/unfinished && $(PYTHON) -m venv .venv; \
	fi
	$(BIN)/pip install --quiet --editable '.[$*]'
	@rm -f .venv/unfinished && touch $@

$(BIN)/python: ;
