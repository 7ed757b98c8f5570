PYTHON ?= python3
MODEL ?= sentiment-tf-mccnn
BIN := .venv/bin
JS := .ci/javascript

.PHONY: run site test test-javascript bench

run: .venv/installed
	$(BIN)/tfvis app $(ARGS)

site: .venv/installed
	$(BIN)/tfvis page $(MODEL) --out site/index.html --overwrite $(ARGS)

test: .venv/installed-dev test-javascript
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile $(ARGS)

ifeq ($(shell command -v npm),)
test-javascript:
	@echo "Skipped the JavaScript's type check and lint: there is no npm on the PATH."
else
test-javascript: $(JS)/node_modules/installed
	npm run --prefix $(JS) check
endif

bench: .venv/installed-dev
	$(BIN)/pip install --quiet -e '.[train]'
	$(BIN)/python -m benchmarks $(ARGS)

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -e '.[dev]'
	touch $@

$(JS)/node_modules/installed: $(JS)/package-lock.json
	npm ci --prefix $(JS) --no-audit --no-fund
	touch $@
