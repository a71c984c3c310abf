/* models/builtin/, included by the assembler. The pages are read only when a network is opened. */
#include "model/folder.h"

#include <string.h>

#define EMBED(symbol, name)                                                                        \
    __asm__(".pushsection .rodata\n"                                                               \
            ".balign 64\n" #symbol ":\n"                                                           \
            ".incbin \"models/builtin/" name "\"\n" #symbol "_end:\n"                              \
            ".popsection");                                                                        \
    extern const char(symbol)[] __attribute__((visibility("hidden")));                             \
    extern const char symbol##_end[] __attribute__((visibility("hidden")))

#define EMBEDDED(symbol) ((model_file){symbol, (uintptr_t)symbol##_end - (uintptr_t)(symbol)})

EMBED(builtin_description, "model.json");
EMBED(builtin_detector, "detector.onnx");
EMBED(builtin_recognizer, "recognizer.onnx");
EMBED(builtin_language, "language.bin");
#if __has_include("models/builtin/careful.onnx")
#define HAS_CAREFUL
EMBED(builtin_careful, "careful.onnx");
#endif
#if __has_include("models/builtin/latin.onnx")
#define HAS_LATIN
EMBED(builtin_latin, "latin.onnx");
#endif
#if __has_include("models/builtin/swift.onnx")
#define HAS_SWIFT
EMBED(builtin_swift, "swift.onnx");
#endif

model_file model_builtin_file(const char *name)
{
    if (strcmp(name, MODEL_DESCRIPTION) == 0)
        return EMBEDDED(builtin_description);
    if (strcmp(name, "detector.onnx") == 0)
        return EMBEDDED(builtin_detector);
    if (strcmp(name, "recognizer.onnx") == 0)
        return EMBEDDED(builtin_recognizer);
    if (strcmp(name, "language.bin") == 0)
        return EMBEDDED(builtin_language);
#ifdef HAS_CAREFUL
    if (strcmp(name, "careful.onnx") == 0)
        return EMBEDDED(builtin_careful);
#endif
#ifdef HAS_LATIN
    if (strcmp(name, "latin.onnx") == 0)
        return EMBEDDED(builtin_latin);
#endif
#ifdef HAS_SWIFT
    if (strcmp(name, "swift.onnx") == 0)
        return EMBEDDED(builtin_swift);
#endif
    return (model_file){0};
}
