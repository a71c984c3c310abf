#include "recognize/lookalikes.h"

#include "base/util.h"

#include <uchar.h>
#include <utf8proc.h>

/* In small letters without accents. The first of each stands for the group. */
static const char32_t *const GROUPS[] = {U"0o°º", U"1li|ı", U"-–—─", U"'‘’`", U"\"“”",
                                         U"x×✗χ", U"✓√",    U"·•",   U"3з",   U"6б"};

static uint32_t base_letter(uint32_t c)
{
    utf8proc_int32_t parts[4];
    utf8proc_ssize_t count = utf8proc_decompose_char((utf8proc_int32_t)c, parts, OCR_COUNT(parts),
                                                     UTF8PROC_DECOMPOSE, NULL);
    /* A Korean syllable also decomposes, but not into a letter and its accents. */
    bool accented = count > 1 && count <= (utf8proc_ssize_t)OCR_COUNT(parts) &&
                    utf8proc_category(parts[1]) == UTF8PROC_CATEGORY_MN;
    return (uint32_t)utf8proc_tolower(accented ? parts[0] : (utf8proc_int32_t)c);
}

uint32_t recognize_shape_of(const model_recognizer *recognizer, size_t class)
{
    uint32_t c = model_character_of(recognizer, class);
    if (model_marked_script(recognizer, c))
        return recognizer->markers[0].character;
    c = base_letter(c);
    for (size_t i = 0; i < OCR_COUNT(GROUPS); i++)
        for (const char32_t *member = GROUPS[i]; *member; member++)
            if (*member == c)
                return *GROUPS[i];
    return c;
}

float recognize_shape_probability(const model_recognizer *recognizer, const recognize_glyph *glyph)
{
    float sum = glyph->probability;
    for (size_t i = 0; i < RECOGNIZE_RIVALS && glyph->rivals[i].class; i++)
        if (recognize_shape_of(recognizer, glyph->rivals[i].class) ==
            recognize_shape_of(recognizer, glyph->class))
            sum += glyph->rivals[i].probability;
    return fminf(sum, 1);
}
