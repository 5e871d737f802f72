# `make run` and `make test` set up whatever they need, and say what they install.
BIN := .venv/bin
JS := client/node_modules/.bin
SETUP := sh deploy/setup.sh
PINS := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate

unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test bytecode lint lint-python lint-javascript format schemas screenshots bench locks tools

run: ## Start the server. HOST=0.0.0.0 lets in other devices; PORT= and ARGS= work too.
	@$(SETUP) run
	@exec $(BIN)/samedeal serve $(if $(HOST),--host $(HOST)) $(if $(PORT),--port $(PORT)) $(ARGS)

# Tests wait for processes and timers much of the time, so four workers pay even on two cores.
test: tools ## Every check, against real Redis and three browser engines.
	@$(MAKE) --no-print-directory --jobs 2 lint-python lint-javascript bytecode
	$(BIN)/pytest --numprocesses 4 --dist worksteal $(ARGS)

# Once, or each worker would rewrite every test's assertions for itself.
bytecode:
	@$(BIN)/pytest --collect-only -qq >/dev/null || true # The run itself says what is wrong.

lint: tools
	@$(MAKE) --no-print-directory --jobs 2 lint-python lint-javascript

lint-python:
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-javascript:
	$(JS)/biome check --error-on-warnings --config-path .biome.json
	$(JS)/tsc --project client
	cd client && node_modules/.bin/eslint web

format: tools
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	$(JS)/biome check --write --config-path .biome.json

schemas: tools ## Write schemas/ from the protocol's types.
	$(BIN)/python -m samedeal.hosting.schemas schemas

screenshots: tools ## Write docs/images/.
	$(BIN)/python -m tests.browser.screenshots

bench: tools ## Measure the server beside its peers.
	npm ci --silent --prefix tests/bench/peers
	$(BIN)/python -m tests.bench.server $(ARGS)

locks: ## Pin the dependencies anew. Needs uv.
	$(PINS) pyproject.toml --output-file deploy/requirements.txt
	$(PINS) pyproject.toml --extra dev --output-file deploy/requirements-dev.txt

tools:
	@$(SETUP) test
