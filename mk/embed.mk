# The assembler includes the built-in models, so the compiler's dependency files miss them. The
# folder is a prerequisite too: it changes when a file comes or goes.
$(BUILD)/src/model/builtin.o: $(wildcard models/builtin models/builtin/*)
# Link-time optimisation, which distributions turn on, would part those files from their use.
$(BUILD)/src/model/builtin.o: FILE_FLAGS += -fno-lto
