# Compilers, libraries and flags.

PKG_CONFIG ?= pkg-config
export CC PKG_CONFIG
CFLAGS ?= -O3 -g
NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard $(CUDA_HOME)/bin/nvcc /usr/local/cuda/bin/nvcc))
CUDA ?= $(if $(NVCC),1,0)

# The openmp executor finds its runtime when it is used. The tbb executor needs a module.
OPENMP ?= 1
ifndef TBB
TBB := $(shell echo 'static_assert(TBB_VERSION_MAJOR >= 2021, "");' | \
         $(CXX) $(CPPFLAGS) -fsyntax-only -include tbb/version.h -xc++ - 2>/dev/null && echo 1)
endif

PACKAGES := hwloc jansson libxxhash libdw libpng libjpeg
comma := ,
package_cflags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $1 2>/dev/null))
# The run path lets a binary that was built against a module or a conda prefix start without it.
package_libs = $(foreach flag,$(shell $(PKG_CONFIG) --libs $1 2>/dev/null), \
                 $(flag) $(patsubst -L%,-Wl$(comma)-rpath$(comma)%,$(filter -L%,$(flag))))

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
            -Wformat=2 -Wundef -Wwrite-strings $(if $(WERROR),-Werror)
INCLUDES := -Iinclude -Isrc -I.
BE_CPPFLAGS := -D_GNU_SOURCE $(INCLUDES) $(call package_cflags,$(PACKAGES)) $(CPPFLAGS) \
               $(if $(filter 0,$(OPENMP)),-DBE_OPENMP_LIBRARY='""')
# A range may be C++ that throws, and the pool must then wait for its workers.
BE_CFLAGS := -std=c11 -pthread -fPIC -fexceptions $(WARNINGS) $(CFLAGS)
BE_LIBS := $(call package_libs,$(PACKAGES)) -lcsv -lm -ldl -pthread

# Messages are cut to fit their buffers on purpose.
ifeq ($(findstring clang,$(shell $(CC) --version 2>/dev/null)),)
GCC_ONLY := -Wno-format-truncation
endif

# src/runtime/machine/machine.c checks for these features before their code is chosen.
ISAS := portable $(if $(filter x86_64%,$(shell $(CC) -dumpmachine 2>/dev/null)),avx2 avx512)
ISA_FLAGS_portable := -ffp-contract=fast
ISA_FLAGS_avx2 := $(ISA_FLAGS_portable) -mavx2 -mfma -mbmi -mbmi2
ISA_FLAGS_avx512 := $(ISA_FLAGS_avx2) -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512

ifeq ($(CUDA),1)
ifeq ($(NVCC),)
$(error CUDA=1, but there is no nvcc on PATH or in CUDA_HOME)
endif
ifndef CUDA_ARCH
CUDA_ARCH := $(shell mk/cuda-arch $(NVCC))
endif
ifeq ($(firstword $(CUDA_ARCH)),none:)
override CUDA := 0
NO_CUDA := built without CUDA:$(CUDA_ARCH:none:=)
BE_CPPFLAGS += -DBE_NO_CUDA='"$(NO_CUDA)"'
$(warning $(NO_CUDA))
endif
endif

ifeq ($(CUDA),1)
# nvcc knows where its toolkit is, also when it is reached through a link or a wrapper.
NVCC_SAYS := $(subst ",,$(shell $(NVCC) --dryrun -c -x cu /dev/null 2>&1 | grep -E ' (INCLUDES|LIBRARIES)='))
CUDA_CPPFLAGS := $(patsubst -I%,-isystem %,$(filter -I%,$(patsubst INCLUDES=%,%,$(NVCC_SAYS))))
CUDA_LIBS := $(filter-out %/stubs,$(filter -L%,$(NVCC_SAYS))) -lcudart_static -lstdc++ -lrt -ldl
# Machine code, since compiling PTX at run time would be counted as start-up.
arch_flag = $(if $(filter all% native,$1),-arch=$1,-gencode=arch=compute_$1$(comma)code=sm_$1)
NVCC_FLAGS := -std=c++17 -O3 -lineinfo -Wno-deprecated-gpu-targets -Xcompiler -fPIC,-Wall,-Wextra $(INCLUDES) \
              $(foreach arch,$(patsubst sm_%,%,$(subst $(comma), ,$(CUDA_ARCH))),$(call arch_flag,$(arch))) \
              $(if $(WERROR),-Werror all-warnings -Xcompiler -Werror) $(NVCCFLAGS)
# The probe loads CUPTI when it is needed, by its name or else from here.
CUDA_FOLDERS := $(patsubst -L%,%,$(filter -L%,$(CUDA_LIBS)))
CUPTI := $(firstword $(wildcard $(foreach name,libcupti.so.[0-9][0-9],$(CUDA_FOLDERS:=/$(name)) \
           $(CUDA_FOLDERS:=/../../../extras/CUPTI/lib64/$(name)))))
CUPTI_FLAGS := $(if $(CUPTI),$(CUDA_CPPFLAGS) -isystem $(dir $(CUPTI))../include -DBE_CUPTI_PATH='"$(realpath $(dir $(CUPTI)))/$(notdir $(CUPTI))"')
BE_CPPFLAGS += -DBE_CUDA $(CUDA_CPPFLAGS) $(CUPTI_FLAGS)
endif

COMPILE = $(CC) $(BE_CPPFLAGS) $(BE_CFLAGS) $(GCC_ONLY) -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS)
SAY = @mkdir -p $(@D); echo '  $1 $@';

# Each stamp is rewritten only when its flags change, and everything built with them depends on it.
quote = '$(subst ','\'',$1)'
FLAGS_c = $(COMPILE) $(foreach isa,$(ISAS),$(ISA_FLAGS_$(isa))) $(LINK) $(BE_LIBS) $(CUDA_LIBS)
FLAGS_cuda = $(NVCC) $(NVCC_FLAGS)
$(BUILD)/c.flags $(BUILD)/cuda.flags: $(BUILD)/%.flags: check-packages
	@mkdir -p $(@D)
	@echo $(call quote,$(FLAGS_$*)) | cmp -s - $@ || echo $(call quote,$(FLAGS_$*)) >$@

.PHONY: check-packages
check-packages:
	@NO_INSTALL=1 scripts/install-packages build
