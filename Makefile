# make              build build/breakeven and the libraries; installs nothing
# make experiments  install what is missing, build, measure, and plot into plots/local/
# make test         install what is missing, build, and run the tests
# make tune         find the best config at each size, and save it as this machine's profile
# make bench        race breakeven against its peers, into plots/local/bench/
# make transfer     hold break-even points, advice and the loop against three stand-alone programs
# make coverage     repeat one sweep eight times, and count how often its intervals hold
# make search-benchmark  race the search against that of release 0.2, on simulated machines
# make between-benchmark hold the break-evens of `between` against plain timing
# make audit-benchmark   hold the savings that `audit` estimates against mended programs
# make programs-benchmark time whole programs on the loop, the pool, OpenMP and oneTBB
# make advice-benchmark  hold the winner for one call, and compare --fail-above, against what happens
# make scale        time report, compare and export on a full run, and on ten times as much
# make reference    draw the recorded GPU run of plots/reference/ into plots/local/reference/
# make test-browser test report.html in headless Chromium; needs Node.js 20
# make test-docs    run the manual's examples, and check its links
# make test-slurm   test scripts/breakeven-nodes on a private two-node Slurm; needs root
# make test-large   sum more than 2^31 items; needs 9 GiB
# make fuzz         fuzz the parsers, FUZZ_SECONDS each
# make install      into PREFIX (/usr/local), under DESTDIR; also make uninstall, and make dist
# make lint         check formatting and the layers, and run the linters
#
# ARGS=...       options for the command, such as ARGS=--quick
# NO_INSTALL=1   print the install command instead of running it
# CUDA=0         leave CUDA out although nvcc is there
# OPENMP=0 TBB=0 leave those executors out
# CUDA_ARCH=...  such as "80 90", or all-major; the default is this machine's GPUs
# TEST_JOBS=N    run N test suites at once
# REQUIRE_GPU=1  fail the GPU tests instead of skipping them

BUILD ?= build
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
AGAIN = $(MAKE) --no-print-directory $(JOBS)

.PHONY: all experiments test test-browser test-docs test-slurm test-large tune bench transfer coverage search-benchmark between-benchmark audit-benchmark programs-benchmark advice-benchmark scale reference lint clean
.DELETE_ON_ERROR:
.SUFFIXES:

all: $(BUILD)/breakeven

# A second make builds, because pkg-config must be asked after the packages are in place.
experiments:
	@scripts/install-packages build plot tbb
	+@$(AGAIN) all
	$(BUILD)/breakeven experiments $(ARGS)

test:
	@scripts/install-packages build plot test python tbb
	+@$(AGAIN) all test-programs
	@REQUIRE_GPU=$(REQUIRE_GPU) tests/run $(BUILD)

test-browser:
	@scripts/install-packages build plot browser
	+@$(AGAIN) all $(NODE_MODULES)
	BUILD=$(BUILD) node --test tests/browser/report.test.js

test-docs:
	@scripts/install-packages build plot test python tbb
	+@$(AGAIN) install PREFIX=$(abspath $(BUILD))/prefix >/dev/null
	tests/docs/run $(abspath $(BUILD))/prefix $(ARGS)

test-slurm:
	@scripts/install-packages build plot test slurm
	+@$(AGAIN) all
	@tests/slurm/cluster tests/run $(BUILD) tests/slurm/test_nodes.sh

test-large:
	@scripts/install-packages build test
	+@$(AGAIN) all
	@REQUIRE_GPU=$(REQUIRE_GPU) tests/run $(BUILD) tests/large/test_large.sh

tune:
	@scripts/install-packages build plot
	+@$(AGAIN) all
	$(BUILD)/breakeven tune $(ARGS)

bench:
	@scripts/install-packages build plot peers
	+@$(AGAIN) all peers
	$(BUILD)/breakeven experiments peers schedule feeding --out plots/local/bench $(ARGS)

transfer:
	@scripts/install-packages build test tbb
	+@$(AGAIN) all transfer-programs
	experiments/benchmarks/transfer/run $(BUILD) $(ARGS)
	experiments/benchmarks/transfer/loop $(BUILD) $(ARGS)
	experiments/benchmarks/transfer/cycle $(BUILD)

search-benchmark:
	@scripts/install-packages build test
	+@$(AGAIN) all
	experiments/benchmarks/search/run $(BUILD)

between-benchmark:
	@scripts/install-packages build test python blas
	+@$(AGAIN) all
	experiments/benchmarks/between/run $(BUILD) $(ARGS)

coverage:
	@scripts/install-packages build test
	+@$(AGAIN) all
	experiments/benchmarks/coverage/run $(BUILD) $(ARGS)

scale:
	@scripts/install-packages build plot test time
	+@$(AGAIN) all
	experiments/benchmarks/scale/run $(BUILD)

advice-benchmark:
	@scripts/install-packages build plot test tbb
	+@$(AGAIN) all
	experiments/benchmarks/advice/run $(BUILD) $(ARGS)

programs-benchmark:
	@scripts/install-packages build test peers
	+@$(AGAIN) all
	experiments/benchmarks/programs/run $(BUILD)

audit-benchmark:
	@scripts/install-packages build test python peers blas programs
	+@$(AGAIN) all
	experiments/benchmarks/audit/run $(BUILD) $(ARGS)

# The pictures that the docs show are kept beside the results, and refreshed.
reference:
	@scripts/install-packages build plot
	+@$(AGAIN) all
	@mkdir -p plots/local/reference
	gzip -dc plots/reference/results.jsonl.gz >plots/local/reference/results.jsonl
	$(BUILD)/breakeven report plots/local/reference
	@cp $(subst plots/,plots/local/,$(wildcard plots/reference/*.svg)) plots/reference/

lint:
	@scripts/install-packages build test lint peers python blas
	+@$(AGAIN) check-format check-layers check-scripts check-js check-python check-tidy

clean:
	rm -rf $(BUILD)

include mk/config.mk mk/product.mk mk/install.mk mk/tests.mk mk/bench.mk mk/fuzz.mk mk/lint.mk

-include $(shell find $(addprefix $(BUILD)/,src kernels experiments tests examples) -name '*.d' 2>/dev/null)
