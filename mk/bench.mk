# The peers of `make bench`: one shared object each, built for this CPU, and only if its library is
# there. The benchmark names those that are not.

RUNTIMES := experiments/peers/runtimes
PEER_FLAGS := -O3 -march=native $(if $(filter avx512,$(ISAS)),-mprefer-vector-width=512) -D_GNU_SOURCE \
              -shared -fPIC -pthread -Wall -Wextra $(if $(WERROR),-Werror) -Iinclude -Isrc
CLANG ?= clang
OPENCV_INCLUDE ?= /usr/include/opencv4

# $(call if_found,COMPILER AND FLAGS,HEADER,NAMES)
if_found = $(shell $1 -E -include $2 /dev/null >/dev/null 2>&1 && echo $3)

ifneq ($(filter peers,$(MAKECMDGOALS)),)
PEERS := floors $(if $(filter 1,$(TBB)),onetbb) $(call if_found,gcc -fopenmp -xc,omp.h,openmp-gnu) \
         $(call if_found,$(CLANG) -fopenmp=libomp -xc,omp.h,openmp-llvm) \
         $(call if_found,$(CC) -xc,pthreadpool.h,pthreadpool) \
         $(call if_found,$(CXX) -std=c++17 -xc++,charconv,parsers) \
         $(call if_found,$(CXX) -isystem $(OPENCV_INCLUDE) -xc++,opencv2/imgproc.hpp,opencv)
ifeq ($(CUDA),1)
PEERS += copies cub $(call if_found,$(CXX) $(CUDA_CPPFLAGS) -xc++,nppi_filtering_functions.h,npp)
endif
endif

.PHONY: peers
peers: $(PEERS:%=$(BUILD)/peers/%.so)

PEER_HEADERS := $(RUNTIMES)/peer.h include/breakeven/workload.h $(BUILD)/c.flags
PEER_LIBS_onetbb := -ltbb
PEER_LIBS_pthreadpool := -lpthreadpool
PEER_LIBS_opencv := -isystem $(OPENCV_INCLUDE) -lopencv_imgproc -lopencv_core
PEER_LIBS_copies = -L$(BUILD)/peers -l:floors.so -Xlinker -rpath='$$ORIGIN'
PEER_LIBS_npp = -lnppif -lnppc $(patsubst -L%,-Xlinker -rpath=%,$(filter -L%,$(CUDA_LIBS)))

$(BUILD)/peers/copies.so: $(BUILD)/peers/floors.so

$(BUILD)/peers/openmp-gnu.so: $(RUNTIMES)/openmp.c $(PEER_HEADERS)
	$(call SAY,cc  ) gcc $(PEER_FLAGS) -fopenmp -o $@ $<

$(BUILD)/peers/openmp-llvm.so: $(RUNTIMES)/openmp.c $(PEER_HEADERS)
	$(call SAY,cc  ) $(CLANG) $(PEER_FLAGS) -fopenmp=libomp -o $@ $<

$(BUILD)/peers/%.so: $(RUNTIMES)/%.c $(PEER_HEADERS)
	$(call SAY,cc  ) $(CC) $(PEER_FLAGS) -o $@ $< $(PEER_LIBS_$*)

$(BUILD)/peers/%.so: $(RUNTIMES)/%.cpp $(PEER_HEADERS)
	$(call SAY,c++ ) $(CXX) -std=c++17 $(PEER_FLAGS) -o $@ $< $(PEER_LIBS_$*)

$(BUILD)/peers/%.so: $(RUNTIMES)/%.cu $(RUNTIMES)/try.cuh $(PEER_HEADERS) $(BUILD)/cuda.flags
	$(call SAY,nvcc) $(NVCC) $(NVCC_FLAGS) -shared -o $@ $< $(filter -L%,$(CUDA_LIBS)) $(PEER_LIBS_$*)

# The programs of `make transfer`, each also built as a plug-in.
TRANSFER := $(addprefix $(BUILD)/transfer/,saxpy stencil sparse)
TRANSFER_CC = $(CC) -std=c11 -D_GNU_SOURCE -O3 -fopenmp -falign-loops=64 -Iinclude -I. $(WARNINGS)

.PHONY: transfer-programs
transfer-programs: $(TRANSFER) $(TRANSFER:=.so) $(if $(filter 1,$(TBB)),$(BUILD)/peers/onetbb.so)

$(TRANSFER): $(BUILD)/transfer/%: experiments/benchmarks/transfer/%.c experiments/benchmarks/transfer/program.h $(BUILD)/libbreakeven.a
	$(call SAY,cc  ) $(TRANSFER_CC) -o $@ $< $(BUILD)/libbreakeven.a $(PUBLIC_LIBS)

$(TRANSFER:=.so): $(BUILD)/transfer/%.so: experiments/benchmarks/transfer/%.c experiments/benchmarks/transfer/program.h $(BUILD)/libbreakeven.a
	$(call SAY,cc  ) $(TRANSFER_CC) -shared -fPIC -o $@ $< $(BUILD)/libbreakeven.a $(PUBLIC_LIBS)
