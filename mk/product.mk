# The command, and the archive of everything that it and the tests link.

C_SOURCES := $(wildcard src/*/*.c src/*/*/*.c kernels/*.c kernels/*/*.c experiments/*.c experiments/*/*.c)
SIMD_SOURCES := $(filter %.simd.c,$(C_SOURCES))
AVX2_SOURCES := $(if $(filter avx2,$(ISAS)),$(filter %.avx2.c,$(C_SOURCES)))
CLI_SOURCES := $(filter src/cli/%,$(C_SOURCES))
PLAIN_SOURCES := $(filter-out %.simd.c %.avx2.c src/probe/% src/cli/% \
                   $(if $(filter 1,$(CUDA)),%/gpu/none.c,%/gpu/cuda.c),$(C_SOURCES))
CUDA_SOURCES := $(if $(filter 1,$(CUDA)),$(wildcard src/*/*/*.cu kernels/*/*.cu experiments/*/*.cu))

LIBRARY := $(BUILD)/internal.a
LIBRARY_OBJECTS := $(PLAIN_SOURCES:%=$(BUILD)/%.o) $(CUDA_SOURCES:%=$(BUILD)/%.o) \
                   $(AVX2_SOURCES:%=$(BUILD)/%.avx2.o) \
                   $(foreach isa,$(ISAS),$(SIMD_SOURCES:%=$(BUILD)/%.$(isa).o))

$(BUILD)/breakeven: $(CLI_SOURCES:%=$(BUILD)/%.o) $(LIBRARY)
	$(call SAY,link) $(LINK) -o $@ $^ $(BE_LIBS) $(CUDA_LIBS)

$(LIBRARY): $(LIBRARY_OBJECTS)
	$(call SAY,ar  ) rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/%.c.o: %.c $(BUILD)/c.flags
	$(call SAY,cc  ) $(COMPILE) -c -o $@ $<

define variant_rule
$$(BUILD)/%.c.$1.o: %.c $$(BUILD)/c.flags
	$$(call SAY,cc  ) $$(COMPILE) $$(ISA_FLAGS_$1) -DBE_ISA=$1 -c -o $$@ $$<
endef
$(foreach isa,$(ISAS),$(eval $(call variant_rule,$(isa))))

$(BUILD)/%.cu.o: %.cu $(BUILD)/cuda.flags
	$(call SAY,nvcc) $(NVCC) $(NVCC_FLAGS) -MMD -MP -c -o $@ $<

# It is loaded into other people's programs, so it takes none of CFLAGS, such as a sanitizer. It has
# an unwinder of its own, which shares no lock with theirs, and it needs -O2 for its tail calls.
PROBE_SOURCES := $(filter-out src/probe/cuda$(if $(CUPTI),_none).c,$(wildcard src/probe/*.c))
$(BUILD)/probe.so: $(PROBE_SOURCES) $(wildcard src/probe/*.h src/base/*.h) $(BUILD)/c.flags
	$(call SAY,cc  ) $(CC) -std=c11 -D_GNU_SOURCE $(INCLUDES) $(CUPTI_FLAGS) $(WARNINGS) $(GCC_ONLY) -O2 -s -shared \
	    -fPIC -fno-plt -fvisibility=hidden -ftls-model=initial-exec -static-libgcc -Wl,-z,now \
	    -o $@ $(PROBE_SOURCES) -ldl -pthread

$(BUILD)/src/harness/trace/probe.c.o: $(BUILD)/probe.so
$(BUILD)/src/harness/trace/probe.c.o: private COMPILE += -Wa,-I$(BUILD)

# The assembler includes these, which the compiler's list of headers does not show.
$(BUILD)/src/report/assets.c.o: $(wildcard plots/*.gp src/report/html/*.css src/report/html/*.js)
$(BUILD)/src/subjects/alternatives/python.c.o: src/subjects/alternatives/between.py
$(BUILD)/src/grade/assets.c.o: $(wildcard course/*.c course/*.txt course/skeleton/*.h)
