# The test programs. tests/run runs them.

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
TEST_SUPPORT := $(patsubst %,$(BUILD)/%.o,$(wildcard tests/support/*.c $(if $(filter 1,$(CUDA)),tests/support/*.cu)))

# cmocka fixes the tests' signatures, and tables of cases read best without every field.
TEST_WARNINGS := -Wno-conversion -Wno-sign-conversion -Wno-unused-parameter \
                 -Wno-missing-field-initializers

.PHONY: test-programs
test-programs: $(UNIT_TESTS)

$(BUILD)/tests/%.c.o: tests/%.c $(BUILD)/c.flags
	$(call SAY,cc  ) $(COMPILE) $(call package_cflags,cmocka) $(TEST_WARNINGS) -c -o $@ $<

$(BUILD)/%.c.stress.o: %.c $(BUILD)/c.flags
	$(call SAY,cc  ) $(COMPILE) -DBE_STRESS -c -o $@ $<

$(UNIT_TESTS): %: %.c.o $(TEST_SUPPORT) $(LIBRARY)
	$(call SAY,link) $(LINK) -o $@ $(filter %.o,$^) $(LIBRARY) $(WRAP) $(call package_libs,cmocka) $(BE_LIBS) $(CUDA_LIBS)

$(BUILD)/tests/unit/test_faults: WRAP := -Wl,--wrap=pthread_create,--wrap=pthread_setaffinity_np \
    -Wl,--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=reallocarray,--wrap=mmap
$(BUILD)/tests/unit/test_callers: WRAP := -Wl,--wrap=be_polynomial_enqueue,--wrap=be_cuda_classics
$(BUILD)/tests/unit/test_pool: WRAP := -Wl,--wrap=sched_yield
$(BUILD)/tests/unit/test_plan: WRAP := -Wl,--wrap=be_gpu_calls -Wl,--disable-new-dtags,-rpath,$(abspath $(BUILD))
$(BUILD)/tests/unit/test_plan: | $(TBB_MODULE)
$(BUILD)/tests/unit/test_stress: $(patsubst %,$(BUILD)/%.stress.o,$(wildcard src/runtime/pool/*.c))
$(BUILD)/tests/unit/test_fuzzed: $(BUILD)/tests/fuzz/targets.c.o

# The examples see only the public headers, and link no CUDA.
EXAMPLE_FLAGS = -std=c11 -Iinclude -MMD -MP $(WARNINGS) $(CFLAGS)
EXAMPLES := $(addprefix $(BUILD)/examples/,pool loop pick heat sort)
test-programs: $(EXAMPLES)

$(EXAMPLES): $(BUILD)/examples/%: docs/examples/%.c $(BUILD)/libbreakeven.a
	$(call SAY,cc  ) $(CC) $(EXAMPLE_FLAGS) -o $@ $< $(BUILD)/libbreakeven.a $(PUBLIC_LIBS)

test-programs: $(addprefix $(BUILD)/examples/,roots.so heat.so $(if $(filter 1,$(CUDA)),waves.so gpu/heat gpu/heat.so))

EXAMPLE_NVCC = $(NVCC) $(subst c++17,c++20,$(NVCC_FLAGS)) -Xcompiler -Wno-missing-field-initializers \
               $(filter -L%,$(CUDA_LIBS))

$(BUILD)/examples/gpu/heat.o: docs/examples/heat.c $(PUBLIC_HEADERS) $(BUILD)/cuda.flags
	$(call SAY,nvcc) $(EXAMPLE_NVCC) -x cu -c -o $@ $<

$(BUILD)/examples/gpu/heat $(BUILD)/examples/gpu/heat.so: $(BUILD)/examples/gpu/heat.o $(BUILD)/libbreakeven-gpu.a
	$(call SAY,link) $(LINK) $(if $(suffix $@),-shared) -o $@ $^ $(LIBS_breakeven-gpu)

$(BUILD)/examples/%.so: docs/examples/%.c $(BUILD)/libbreakeven.a
	$(call SAY,cc  ) $(CC) $(EXAMPLE_FLAGS) -fno-math-errno -shared -fPIC -o $@ $< $(BUILD)/libbreakeven.a $(PUBLIC_LIBS)

$(BUILD)/examples/%.so: docs/examples/%.cu $(BUILD)/cuda.flags
	$(call SAY,nvcc) $(EXAMPLE_NVCC) -MMD -MP -shared -o $@ $<
