PYTHON ?= python3
TEST_PROGRAMS = chromium-headless-shell curl espeak-ng ffmpeg firefox-esr nginx openssl

.PHONY: demo test

demo: .venv-demo/installed
	.venv-demo/bin/quoth add examples/course --library demo.quoth
	.venv-demo/bin/quoth ask "What is aliasing?" --library demo.quoth

test: .venv/installed
	tests/install-programs.sh $(TEST_PROGRAMS)
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports
	.venv/bin/pytest -q --numprocesses 2 --dist loadfile

# The demo has an environment of its own, so that it does not wait for PyTorch, which only tests need.
.venv/installed: EXTRAS = [dev]
%/installed: pyproject.toml
	$(PYTHON) -m venv $*
	$*/bin/python -m pip install --quiet --editable ".$(EXTRAS)"
	touch $@
