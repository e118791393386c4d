# libFuzzer on the parsers. Copy what it finds into tests/fuzz/cases/, where `make test` replays it.

FUZZ_SECONDS ?= 30
FUZZ_TARGETS := $(notdir $(wildcard tests/fuzz/cases/*))
FUZZ_FLAGS := -O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all

.PHONY: fuzz fuzz-all $(FUZZ_TARGETS:%=fuzz-%)
fuzz:
	@scripts/install-packages build fuzz
	+@$(AGAIN) fuzz-all BUILD=$(BUILD)/fuzz CC=$(CLANG) CUDA=0 CFLAGS='$(FUZZ_FLAGS)'

fuzz-all: $(FUZZ_TARGETS:%=fuzz-%)

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: $(BUILD)/fuzzer
	@mkdir -p $(BUILD)/corpus/$*
	@FUZZ_TARGET=$* $< -max_total_time=$(FUZZ_SECONDS) $(FUZZ_OPTIONS) -timeout=20 -max_len=16384 \
	    -artifact_prefix=$(BUILD)/$*- $(BUILD)/corpus/$* tests/fuzz/cases/$* >$(BUILD)/$*.log 2>&1 || \
	    { grep -v '^#[0-9]' $(BUILD)/$*.log | tail -n 60; false; }
	@echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"

$(BUILD)/fuzzer: $(BUILD)/tests/fuzz/main.c.o $(BUILD)/tests/fuzz/targets.c.o $(LIBRARY)
	$(call SAY,link) $(LINK) -fsanitize=fuzzer -o $@ $^ $(BE_LIBS)
