/* A document as the public calls share it: among its opener, and the pages that are yet to be read
 * or written. */
#ifndef OCR_API_DOCUMENT_H
#define OCR_API_DOCUMENT_H

#include "input/document.h"

#include <stdatomic.h>

struct ocr_document {
    input_document *input;
    atomic_int users; /* each ends with ocr_document_close() */
    void *bytes;      /* of a document in memory */
    char name[];
};

/* With `is_stdin`, the path only names standard input. */
ocr_status api_document_open(ocr_document **out, const char *path, bool is_stdin, ocr_error *err);

/* Accepts NULL. */
static inline ocr_document *api_document_share(ocr_document *document)
{
    if (document)
        atomic_fetch_add(&document->users, 1);
    return document;
}

#endif
