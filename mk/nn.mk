# The engine: its subfolders, its kernels once for each instruction set, and onnx-check.
NN_ARCH := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
NN_ISAS := portable $(if $(filter x86_64,$(NN_ARCH)),avx2 avx512) \
	$(if $(filter aarch64 arm64,$(NN_ARCH)),neon)
# AVX-VNNI came with GCC 11 and Clang 12. Without it, those processors run the AVX2 kernels.
NN_AVXVNNI := $(shell $(CC) -mavxvnni -E -x c /dev/null >/dev/null 2>&1 && echo avxvnni)
$(BUILD)/src/nn/kernels/dispatch.o: FILE_FLAGS += $(if $(NN_AVXVNNI),,-Dnn_table_avxvnni=nn_table_avx2)
# These differ from the set before them only in their integer dot products.
NN_DOT_ISAS := $(if $(filter x86_64,$(NN_ARCH)),$(NN_AVXVNNI) vnni) \
	$(if $(filter aarch64 arm64,$(NN_ARCH)),neondot)

NN_FLAGS_avx2 := -DUSE_AVX2 -mavx2 -mfma
NN_FLAGS_avxvnni := $(NN_FLAGS_avx2) -mavxvnni -DUSE_DOT -DBASE_ISA=avx2
NN_FLAGS_avx512 := -DUSE_AVX512 -mavx512f -mavx512bw -mavx512vl -mavx512dq -mfma
NN_FLAGS_vnni := $(NN_FLAGS_avx512) -mavx512vnni -DUSE_DOT -DBASE_ISA=avx512
NN_FLAGS_neon := -DUSE_NEON
NN_FLAGS_neondot := $(NN_FLAGS_neon) -march=armv8.2-a+dotprod -DUSE_DOT -DBASE_ISA=neon

NN_KERNELS := $(basename $(notdir $(wildcard src/nn/kernels/isa/*.c)))
NN_DOT_KERNELS := multiply_bytes multiply_words winograd_bytes table
NN_KERNEL_OBJECTS := $(foreach isa,$(NN_ISAS),$(NN_KERNELS:%=$(BUILD)/src/nn/kernels/$(isa)/%.o)) \
	$(foreach isa,$(NN_DOT_ISAS),$(NN_DOT_KERNELS:%=$(BUILD)/src/nn/kernels/$(isa)/%.o))
NN_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/nn/*/*.c)) $(NN_KERNEL_OBJECTS)
LIB_OBJECTS += $(NN_OBJECTS)

# No contraction: where a multiply and an add are fused is written out, and the same everywhere.
define nn_isa_rule
$$(BUILD)/src/nn/kernels/$(1)/%.o: src/nn/kernels/isa/%.c
	@mkdir -p $$(@D)
	$$(COMPILE) -ffp-contract=off -DISA=$(1) $$(NN_FLAGS_$(1)) \
		$(if $(SANITIZE)$(NN_EMULATE),-DNN_COMPACT) -c $$< -o $$@
endef
$(foreach isa,$(NN_ISAS) $(NN_DOT_ISAS),$(eval $(call nn_isa_rule,$(isa))))

# Loops that are left to the compiler's vectoriser.
$(BUILD)/src/nn/kernels/%/transpose.o $(BUILD)/src/nn/ops/matrix.o \
	$(BUILD)/src/nn/ops/matrix_bytes.o $(BUILD)/src/nn/passes/integers.o: FILE_FLAGS += $(if $(SANITIZE),,-O3)

ifneq ($(findstring fuzzer,$(SANITIZE)),)
OCR_CPPFLAGS += -DNN_MAX_ELEMENTS=32768
endif

# The engine alone, which needs no library and so also builds with a cross compiler.
NN_ALONE := $(NN_OBJECTS) $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/nn/*.c) \
	src/base/error.c src/base/pool.c)

all: $(BUILD)/onnx-check
$(BUILD)/onnx-check: $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/onnx-check/*.c)) $(NN_ALONE)
	$(LINK) $^ -lm -o $@

$(BUILD)/tests/unit/test_kernels: $(BUILD)/tests/unit/test_kernels.o $(NN_ALONE)
	$(LINK) $^ -lm -o $@

# The tests run the kernels that this processor lacks too: ARM's under qemu, and those for AVX-512
# and VNNI in a build that takes its intrinsics from SIMDe.
NN_CROSS_CC ?= aarch64-linux-gnu-gcc
.PHONY: nn-arm nn-emulated
ifeq ($(NN_ARCH)$(SANITIZE),x86_64)
python-test: nn-arm nn-emulated
endif
python-test: $(BUILD)/tests/unit/test_kernels

nn-arm:
	$(MAKE) BUILD=$(BUILD)-arm CC=$(NN_CROSS_CC) LDFLAGS=-static CFLAGS=-O1 \
		OCR_CPPFLAGS='-D_GNU_SOURCE -Isrc -Itests' \
		$(BUILD)-arm/onnx-check $(BUILD)-arm/tests/unit/test_kernels

nn-emulated:
	$(MAKE) BUILD=$(BUILD)-emulated NN_EMULATE=1 CFLAGS=-O1 \
		$(BUILD)-emulated/tests/unit/test_kernels

ifdef NN_EMULATE
NN_SIMDE := -mavx2 -mfma -Wno-psabi -include tests/nn/emulated/intrinsics.h
NN_FLAGS_avx512 := -DUSE_AVX512 $(NN_SIMDE)
NN_FLAGS_vnni := $(NN_FLAGS_avx512) -DUSE_DOT -DBASE_ISA=avx512
NN_FLAGS_avxvnni := -DUSE_AVX2 $(NN_SIMDE) -DUSE_DOT -DBASE_ISA=avx2
$(BUILD)/src/nn/kernels/dispatch.o: FILE_FLAGS += -Itests/nn/emulated
endif
