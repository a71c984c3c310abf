/* From the glyphs of a line to its text, words and boxes. */
#ifndef OCR_RECOGNIZE_WORDS_H
#define OCR_RECOGNIZE_WORDS_H

#include "base/utf8.h"
#include "recognize/crop.h"
#include "recognize/ctc.h"

#include <string.h>

/* What was read in a crop. */
typedef struct {
    crop_geometry crop;
    recognize_glyph *glyphs; /* their places are columns of the crop */
    size_t count;
    uint8_t *ink; /* for each column: see ink.h */
    recognize_frame *frames;
    size_t frame_count;
    bool swift, large; /* that network read it */
    float other; /* the swift one's highest probability for a character that it has no class for */
} recognize_reading;

void recognize_reading_clear(recognize_reading *reading);

/* It has many glyphs with a low mean probability, as a dotted rule or a turned line gives. */
bool recognize_is_hopeless(const recognize_reading *reading);

/* The crop's columns for each frame. */
static inline float recognize_frame_width(const recognize_reading *reading)
{
    return (float)reading->crop.stride / (float)reading->frame_count;
}

static inline bool recognize_is_space(const model_recognizer *recognizer, size_t class)
{
    return recognizer->alphabet[class][0] == ' ' && recognizer->alphabet[class][1] == '\0';
}

/* 0 for an alphabet without that character. */
static inline size_t recognize_class_of(const model_recognizer *recognizer, uint32_t character)
{
    char text[5] = {0};
    ocr_utf8_put(character, text);
    for (size_t class = 1; class < recognizer->classes; class ++)
        if (*recognizer->alphabet[class] == *text && strcmp(recognizer->alphabet[class], text) == 0)
            return class;
    return 0;
}

/* `line` stays empty if there is no word. The caller clears it, also after a failure. */
ocr_status recognize_words(const model_recognizer *recognizer, const recognize_reading *reading,
                           ocr_line *line, ocr_error *err);

/* A digit, or the sign of a currency. */
bool recognize_starts_number(const model_recognizer *model, const recognize_glyph *glyph);

#endif
