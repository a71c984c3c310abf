# The engine: its subfolders, its kernels once for each instruction set, and onnx-check.
NN_ARCH := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
NN_ISAS := portable $(if $(filter x86_64,$(NN_ARCH)),avx2 avx512) \
	$(if $(filter aarch64 arm64,$(NN_ARCH)),neon)
# These differ from the set before them only in the byte dot product.
NN_DOT_ISAS := $(if $(filter x86_64,$(NN_ARCH)),vnni) $(if $(filter aarch64 arm64,$(NN_ARCH)),neondot)

NN_FLAGS_avx2 := -DUSE_AVX2 -mavx2 -mfma
NN_FLAGS_avx512 := -DUSE_AVX512 -mavx512f -mavx512bw -mavx512vl -mavx512dq -mfma
NN_FLAGS_vnni := $(NN_FLAGS_avx512) -mavx512vnni -DUSE_DOT -DBASE_ISA=avx512
NN_FLAGS_neon := -DUSE_NEON
NN_FLAGS_neondot := $(NN_FLAGS_neon) -march=armv8.2-a+dotprod -DUSE_DOT -DBASE_ISA=neon

NN_KERNELS := $(basename $(notdir $(wildcard src/nn/kernels/isa/*.c)))
NN_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/nn/*/*.c)) \
	$(foreach isa,$(NN_ISAS),$(NN_KERNELS:%=$(BUILD)/src/nn/kernels/$(isa)/%.o)) \
	$(foreach isa,$(NN_DOT_ISAS),$(addprefix $(BUILD)/src/nn/kernels/$(isa)/,multiply_bytes.o table.o))
LIB_OBJECTS += $(NN_OBJECTS)

# No contraction: where a multiply and an add are fused is written out, and the same everywhere.
define nn_isa_rule
$$(BUILD)/src/nn/kernels/$(1)/%.o: src/nn/kernels/isa/%.c
	@mkdir -p $$(@D)
	$$(COMPILE) -ffp-contract=off -DISA=$(1) $$(NN_FLAGS_$(1)) -c $$< -o $$@
endef
$(foreach isa,$(NN_ISAS) $(NN_DOT_ISAS),$(eval $(call nn_isa_rule,$(isa))))

# Loops that are left to the compiler's vectoriser.
$(BUILD)/src/nn/kernels/%/transpose.o $(BUILD)/src/nn/ops/matrix.o \
	$(BUILD)/src/nn/passes/integers.o: FILE_FLAGS += $(if $(SANITIZE),,-O3)

# The engine alone, which needs no library and so also builds with a cross compiler.
NN_ALONE := $(NN_OBJECTS) $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/nn/*.c) \
	src/base/error.c src/base/pool.c)

all: $(BUILD)/onnx-check
$(BUILD)/onnx-check: $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/onnx-check/*.c)) $(NN_ALONE)
	$(LINK) $^ -lm -o $@
