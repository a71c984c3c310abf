#include "api/document.h"

#include "api/arguments.h"
#include "base/c_locale.h"
#include "input/sniff.h"

#include <stdlib.h>
#include <string.h>

/* `bytes`, if given, are taken over, and opened in place of the path. */
static ocr_status open_document(ocr_document **out, const char *name, const char *path, void *bytes,
                                size_t size, ocr_error *err)
{
    size_t name_size = strlen(name) + 1;
    ocr_document *document = calloc(1, sizeof *document + name_size);
    if (!document) {
        free(bytes);
        return ocr_no_memory(err);
    }
    atomic_init(&document->users, 1);
    document->bytes = bytes;
    memcpy(document->name, name, name_size);
    ocr_error unwanted;
    err = err ? err : &unwanted;
    locale_t host = ocr_c_locale_enter();
    ocr_status status = bytes ? input_open_memory(&document->input, bytes, size, err)
                              : input_open(&document->input, path, err);
    ocr_c_locale_leave(host);
    if (status)
        ocr_document_close(document);
    else
        *out = document;
    return status;
}

ocr_status api_document_open(ocr_document **out, const char *path, bool is_stdin, ocr_error *err)
{
    if (!out)
        return api_null_argument(err, "out");
    *out = NULL;
    if (!path)
        return api_null_argument(err, "path");
    return open_document(out, path, is_stdin ? NULL : path, NULL, 0, err);
}

ocr_status ocr_document_open(ocr_document **out, const char *path, ocr_error *err)
{
    return api_document_open(out, path, false, err);
}

ocr_status ocr_document_open_memory(ocr_document **out, const void *data, size_t size,
                                    ocr_error *err)
{
    if (!out)
        return api_null_argument(err, "out");
    *out = NULL;
    if (!data && size > 0)
        return api_null_argument(err, "data");
    if (size > (uint64_t)OCR_MAX_FILE_GIB << 30)
        return ocr_fail(err, OCR_ERR_LIMIT, "the file has %zu bytes; the limit is %d GiB", size,
                        OCR_MAX_FILE_GIB);
    void *bytes = malloc(size ? size : 1);
    if (!bytes)
        return ocr_no_memory(err);
    if (size > 0)
        memcpy(bytes, data, size);
    return open_document(out, "-", NULL, bytes, size, err);
}

void ocr_document_close(ocr_document *document)
{
    if (!document || atomic_fetch_sub(&document->users, 1) > 1)
        return;
    input_close(document->input);
    free(document->bytes);
    free(document);
}

int ocr_document_pages(const ocr_document *document)
{
    return document ? input_pages(document->input) : 0;
}

bool ocr_is_input_file(const char *path)
{
    return path && ocr_file_is_image(path);
}

bool ocr_is_input_name(const char *path)
{
    return path && ocr_has_image_suffix(path);
}
