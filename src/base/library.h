/* Shared libraries that are loaded when a file needs them, so that they neither slow the start nor
 * have to be installed. */
#ifndef OCR_BASE_LIBRARY_H
#define OCR_BASE_LIBRARY_H

#include "base/error.h"

#include <stddef.h>

typedef struct {
    const char *files[2]; /* the newest version first; the second may be NULL */
    const char *format;   /* what it is needed for */
    const char *package;
    const char *functions; /* their names, each ending in a NUL */
} ocr_library;

/* With a list macro F(X) that applies X to each function's name, `struct { F(OCR_POINTER) }` is the
 * table of those functions and F(OCR_NAME) is their names. */
#define OCR_POINTER(function) __typeof__(function) *(function);
#define OCR_NAME(function) #function "\0"

/* Fills the table. The library stays loaded, so only the first call is slow. */
ocr_status ocr_library_load(const ocr_library *library, void *table, ocr_error *err);

#endif
