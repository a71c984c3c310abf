/* Reading only some characters. A line is read with all of them first, since a network that may
 * only answer in digits makes digits of words. */
#ifndef OCR_RECOGNIZE_ALLOW_H
#define OCR_RECOGNIZE_ALLOW_H

#include "recognize/words.h"

/* Whether the model reads any of these characters (UTF-8), or has a marker for their script. */
bool recognize_reads_any(const model_recognizer *recognizer, const char *allowed);

/* Pulls look-alikes into the allowed characters, and leaves out what is plainly something else. */
void recognize_keep_allowed(const model_recognizer *recognizer, const char *allowed,
                            recognize_reading *reading);

#endif
