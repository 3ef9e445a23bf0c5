PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

.PHONY: dashboard drawing map package run test test-all lint setup nginx engines web format protocol lock

run: web
	$(BIN)/tabwire serve $(ARGS)

# Chromium's headless shell has no window to build, so it opens a page in 40% of the time.
test: lint setup
	npm test
	TABWIRE_BROWSER="$${TABWIRE_BROWSER:-$$(command -v chromium-headless-shell)}" \
		$(PYTEST) -m "not slow" $(ARGS)

test-all: nginx engines lint setup
	npm test
	$(PYTEST) $(ARGS)

lint: web
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	$(BIN)/mypy web/examples
	npm run lint
	npm run types

dashboard drawing map: web
	node web/build/example.mjs $@
	$(BIN)/uvicorn --app-dir web/examples/$@ app:app --port 8766 $(ARGS)

package: web
	$(BIN)/python -m build --no-isolation
	node web/build/package.mjs

setup: web
	@$(BIN)/python scripts/install_browser.py
	@command -v chromium-headless-shell >/dev/null || \
		{ [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null && apt-get update -qq && \
			apt-get install -y -qq chromium-headless-shell; } || true

nginx:
	@PATH="$$PATH:/usr/sbin"; { command -v nginx && command -v openssl; } >/dev/null || \
		{ [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null && apt-get update -qq && \
			DEBIAN_FRONTEND=noninteractive apt-get install -y -qq nginx openssl; } || \
		{ echo "The slow tests need nginx and openssl. On Debian: sudo apt-get install nginx openssl"; exit 1; }

ENGINES := firefox-esr webkit2gtk-driver xvfb libgl1-mesa-dri libegl1 libgl1 libgles2

engines: .venv/installed
	@{ command -v firefox-esr && command -v WebKitWebDriver && command -v Xvfb; } >/dev/null || \
		{ [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null && apt-get update -qq && \
			DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $(ENGINES); } || \
		echo "Firefox and WebKit will be skipped. On Debian: sudo apt-get install $(ENGINES)"
	@command -v geckodriver >/dev/null || [ -d .venv/geckodriver ] || \
		micromamba create --quiet --yes --prefix "$$PWD/.venv/geckodriver" --channel conda-forge geckodriver || \
		echo "Firefox will be skipped. Put geckodriver on the PATH, or install micromamba."

web: .venv/installed
	@$(BIN)/python scripts/build_hook.py

.venv/installed: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Tabwire needs Python 3.11 or later. Name one with: make PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.lock
	@$(BIN)/python scripts/build_hook.py
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	@touch $@

format: .venv/installed
	$(BIN)/ruff format
	$(BIN)/ruff check --fix
	npm run format

protocol: .venv/installed
	$(BIN)/python scripts/generate_protocol.py

lock:
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --quiet --all-extras --group dev --universal \
		--python-version 3.11 --no-annotate --custom-compile-command "make lock" \
		--output-file requirements.lock
