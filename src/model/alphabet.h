/* Builds a recogniser's alphabet, class by class. */
#ifndef OCR_MODEL_ALPHABET_H
#define OCR_MODEL_ALPHABET_H

#include "model/model.h"

enum { MODEL_MAX_CLASSES = 1 << 17 };

/* Appends a class; the blank is put before the first. `text` is UTF-8 and need not be terminated.
 */
ocr_status model_alphabet_add(model_recognizer *recognizer, const char *text, size_t length,
                              ocr_error *err);

/* A class for each character of a string. */
ocr_status model_alphabet_add_characters(model_recognizer *recognizer, const char *text,
                                         ocr_error *err);

/* A class for each line, as in PP-OCR's dictionaries. Blanks at a line's end do not count. */
ocr_status model_alphabet_add_lines(model_recognizer *recognizer, const char *text, size_t length,
                                    ocr_error *err);

/* The first class after the blank that is this text, or 0. */
size_t model_alphabet_find(const model_recognizer *recognizer, const char *text);

void model_alphabet_clear(model_recognizer *recognizer);

#endif
