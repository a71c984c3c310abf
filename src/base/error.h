/* A failure is a code for programs and a message for people. Only cli/ prints one. */
#ifndef OCR_BASE_ERROR_H
#define OCR_BASE_ERROR_H

#include "ocr.h"

#define OCR_PRINTF(fmt, args) __attribute__((format(printf, fmt, args)))

/* Fills err, if given. Never allocates. */
void ocr_set_error(ocr_error *err, ocr_status code, const char *fmt, ...) OCR_PRINTF(3, 4);

/* Fills err and yields code. A macro, so that static analysis sees the value; code is evaluated
 * twice. */
#define ocr_fail(err, code, ...) (ocr_set_error(err, code, __VA_ARGS__), (ocr_status)(code))
#define ocr_no_memory(err) ocr_fail(err, OCR_ERR_MEMORY, "out of memory")

#endif
