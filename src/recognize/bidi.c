#include "recognize/bidi.h"

#include "base/library.h"
#include "base/utf8.h"

#include <fribidi.h>
#include <stdlib.h>

#define FRIBIDI_FUNCTIONS(X)                                                                       \
    X(fribidi_get_bidi_types)                                                                      \
    X(fribidi_get_bracket_types)                                                                   \
    X(fribidi_get_par_embedding_levels_ex)                                                         \
    X(fribidi_shape_mirroring)                                                                     \
    X(fribidi_reorder_line)

typedef struct {
    FRIBIDI_FUNCTIONS(OCR_POINTER)
} fribidi;

/* The line's first letter could be at either end, so the majority decides its direction. */
static FriBidiParType direction_of(const FriBidiCharType *types, int count)
{
    int lead = 0;
    for (int i = 0; i < count; i++)
        if (FRIBIDI_IS_LETTER(types[i]))
            lead += FRIBIDI_IS_RTL(types[i]) ? 1 : -1;
    return lead >= 0 ? FRIBIDI_PAR_RTL : FRIBIDI_PAR_LTR;
}

/* Unicode's reordering only reverses runs, so applying it to what is shown undoes it. */
static bool reorder(const fribidi *lib, uint32_t *text, int count, int *from,
                    FriBidiCharType *types, FriBidiBracketType *brackets, FriBidiLevel *levels)
{
    lib->fribidi_get_bidi_types(text, count, types);
    lib->fribidi_get_bracket_types(text, count, types, brackets);
    FriBidiParType direction = direction_of(types, count);
    if (!lib->fribidi_get_par_embedding_levels_ex(types, brackets, count, &direction, levels))
        return false;
    lib->fribidi_shape_mirroring(levels, count, text);
    for (int i = 0; i < count; i++)
        from[i] = i;
    return lib->fribidi_reorder_line(0, types, count, 0, direction, levels, text, from) != 0;
}

ocr_status recognize_logical_order(uint32_t *text, int count, int *from, bool *right_to_left,
                                   ocr_error *err)
{
    static const ocr_library library = {
        {"libfribidi.so.0"}, "right-to-left text", "libfribidi0", FRIBIDI_FUNCTIONS(OCR_NAME)};
    fribidi lib;
    ocr_status status = ocr_library_load(&library, &lib, err);
    if (status || count == 0)
        return status;
    FriBidiCharType *types = malloc((size_t)count * sizeof *types);
    FriBidiBracketType *brackets = malloc((size_t)count * sizeof *brackets);
    FriBidiLevel *levels = malloc((size_t)count * sizeof *levels);
    bool done =
        types && brackets && levels && reorder(&lib, text, count, from, types, brackets, levels);
    *right_to_left = done && direction_of(types, count) == FRIBIDI_PAR_RTL;
    free(types);
    free(brackets);
    free(levels);
    return done ? OCR_OK : ocr_no_memory(err);
}
