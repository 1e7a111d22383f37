# Each target sets up its own virtual environment, and only again when pyproject.toml changes.
PYTHON ?= python3

extras.venv :=
extras.venv-dev := [dev,cluster]
extras.venv-bench := [bench,cluster]
extras.venv-notebooks := [notebooks]
# CI also tests custom words on a real model, which needs PyTorch.
extras.venv-ci := [dev,cluster,words]
DEV := $(if $(CI),.venv-ci,.venv-dev)

.PHONY: demo test test-versions test-elsewhere fuzz lint bench notebooks
.PRECIOUS: %/ready

# Two numbers are spoiled, so that the review has something to find.
demo: .venv/ready
	.venv/bin/evenhand report examples/railways.py --quick --seed 1 --out out/demo \
	  --set Market.timber=7 --set Redhill-Kirby.points=13

test: $(DEV)/ready
	$(DEV)/bin/pytest -n auto --dist loadfile --no-loadscope-reorder

# The smoke test on the newest Python, and on the oldest libraries that pyproject.toml allows.
test-versions: $(DEV)/ready
	PATH="$(CURDIR)/$(DEV)/bin:$$PATH" .ci/smoke newest lowest

# The same on 64-bit ARM and on Windows, both emulated. .ci/smoke says what must be installed.
test-elsewhere: $(DEV)/ready
	PATH="$(CURDIR)/$(DEV)/bin:$$PATH" .ci/smoke arm windows

# Random rule functions, played compiled and as Python. Then random games with `await`, played in
# the engine and as Python's own coroutines.
fuzz: $(DEV)/ready
	EVENHAND_PLAYER=random $(DEV)/bin/python tests/helpers/fuzzing.py 5000
	EVENHAND_PLAYER=random $(DEV)/bin/python tests/helpers/fuzzing_awaits.py 5000

lint: $(DEV)/ready
	$(DEV)/bin/ruff check .
	$(DEV)/bin/ruff format --check .
	$(DEV)/bin/mypy
	$(DEV)/bin/lint-imports

bench: .venv-bench/ready
	.venv-bench/bin/python -m benchmarks $(ONLY)

notebooks: .venv-notebooks/ready
	.venv-notebooks/bin/jupyter lab notebooks

# uv is the quicker, but only pip's settings may lead to a small build of PyTorch.
.venv-ci/ready: pyproject.toml
	$(PYTHON) -m venv .venv-ci
	.venv-ci/bin/python -m pip install --quiet uv torch
	.venv-ci/bin/uv pip install --quiet --python .venv-ci --constraints .ci/constraints.txt \
	  --editable ".$(extras.venv-ci)"
	touch $@

%/ready: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
	  echo "evenhand needs Python 3.11 or later, and $(PYTHON) is $$($(PYTHON) -V 2>&1 | grep ^Python || echo missing)."; \
	  echo "Install a newer one and name it, as in: make PYTHON=python3.13"; exit 1; } >&2
	$(PYTHON) -m venv $*
	$*/bin/python -m pip install --quiet --editable ".$(extras$*)"
	touch $@
