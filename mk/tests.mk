# The test programs. tests/run runs them.

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
TEST_SUPPORT := $(patsubst %,$(BUILD)/%.o,$(wildcard tests/support/*.c))

# cmocka fixes the tests' signatures, and tables of cases read best without every field.
TEST_WARNINGS := -Wno-conversion -Wno-sign-conversion -Wno-unused-parameter \
                 -Wno-missing-field-initializers

.PHONY: test-programs
test-programs: $(UNIT_TESTS)

$(BUILD)/tests/%.c.o: tests/%.c $(BUILD)/c.flags
	$(call SAY,cc  ) $(COMPILE) $(call package_cflags,cmocka) $(TEST_WARNINGS) -c -o $@ $<

$(UNIT_TESTS): %: %.c.o $(TEST_SUPPORT) $(LIBRARY)
	$(call SAY,link) $(LINK) -o $@ $(filter %.o,$^) $(LIBRARY) $(WRAP) $(call package_libs,cmocka) $(BE_LIBS) $(CUDA_LIBS)

$(BUILD)/tests/unit/test_faults: WRAP := -Wl,--wrap=pthread_create,--wrap=pthread_setaffinity_np \
    -Wl,--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=reallocarray,--wrap=mmap
$(BUILD)/tests/unit/test_pool: WRAP := -Wl,--wrap=sched_yield
$(BUILD)/tests/unit/test_fuzzed: $(BUILD)/tests/fuzz/targets.c.o

# The examples see only the public headers, and link no CUDA.
EXAMPLE_FLAGS = -std=c11 -Iinclude -MMD -MP $(WARNINGS) $(CFLAGS)
test-programs: $(BUILD)/examples/pool $(BUILD)/examples/pick

$(BUILD)/examples/pool $(BUILD)/examples/pick: $(BUILD)/examples/%: docs/examples/%.c $(BUILD)/libbreakeven.a
	$(call SAY,cc  ) $(CC) $(EXAMPLE_FLAGS) -o $@ $< $(BUILD)/libbreakeven.a $(PUBLIC_LIBS)

test-programs: $(BUILD)/examples/roots.so $(if $(filter 1,$(CUDA)),$(BUILD)/examples/waves.so)

$(BUILD)/examples/%.so: docs/examples/%.c $(BUILD)/c.flags
	$(call SAY,cc  ) $(CC) $(EXAMPLE_FLAGS) -fno-math-errno -shared -fPIC -o $@ $< -lm

$(BUILD)/examples/%.so: docs/examples/%.cu $(BUILD)/cuda.flags
	$(call SAY,nvcc) $(NVCC) $(subst c++17,c++20,$(NVCC_FLAGS)) -Xcompiler -Wno-missing-field-initializers \
	    -MMD -MP -shared -o $@ $< $(filter -L%,$(CUDA_LIBS))
