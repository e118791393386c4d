# The linters. `make format` applies what check-format asks for.

FORMATTED := $(shell find include src kernels experiments course tests docs -name node_modules -prune -o -type f -not -path "tests/released/*/*" \
               \( -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' -o -name '*.[ch]pp' \) -print)
TIDIED := $(filter-out $(if $(filter 1,$(CUDA)),,%/gpu/cuda.c) $(if $(CUPTI),,%/probe/cuda.c),$(filter %.c,$(FORMATTED)))

.PHONY: format check-format check-layers check-scripts check-js check-python check-tidy
format:
	@clang-format -i $(FORMATTED)

check-format:
	@clang-format --dry-run --Werror $(FORMATTED)

check-layers:
	mk/check-layers

check-scripts:
	shellcheck -x .ci/* mk/check-layers mk/cuda-arch mk/man-page scripts/* docs/examples/*.sh experiments/benchmarks/*/run experiments/benchmarks/transfer/loop experiments/benchmarks/transfer/cycle tests/run tests/docs/run tests/slurm/cluster tests/*/*.sh

NODE_MODULES := tests/browser/node_modules

$(NODE_MODULES): tests/browser/package-lock.json
	npm ci --prefix tests/browser --no-audit --no-fund && touch $@

check-js: $(NODE_MODULES)
	$(NODE_MODULES)/.bin/eslint --config tests/browser/eslint.config.js src tests
	$(NODE_MODULES)/.bin/tsc --allowJs --checkJs --strict --noEmit --target es2022 src/report/html/*.js

PYTHON_FILES := $(wildcard src/*/*/*.py docs/examples/*.py experiments/benchmarks/*/*.py)

check-python:
	/usr/bin/flake8 --max-line-length 100 $(PYTHON_FILES)
	/usr/bin/mypy --strict --ignore-missing-imports --follow-imports skip --cache-dir $(BUILD)/mypy $(PYTHON_FILES)

check-tidy: $(TIDIED:%=$(BUILD)/%.tidy)

$(BUILD)/%.tidy: % .clang-tidy $(filter %.h,$(FORMATTED))
	$(call SAY,tidy) clang-tidy --quiet $< -- $(BE_CPPFLAGS) -iquote course/skeleton $(call package_cflags,cmocka) -std=c11 \
	    $(if $(findstring .avx2.,$<),$(ISA_FLAGS_avx2)) 2>/dev/null && touch $@
