/* The bytes of an input, whether it is a file or a pipe. */
#ifndef OCR_INPUT_FILE_H
#define OCR_INPUT_FILE_H

#include "input/sniff.h"

#include <time.h>

typedef struct {
    int fd; /* of a regular file, or -1 */
    ocr_kind kind;
    ocr_bytes bytes; /* its data is NULL until loaded */
    enum { OCR_FILE_BORROWED, OCR_FILE_READ, OCR_FILE_MAPPED } storage;
    bool scratch;  /* the descriptor is of a file in memory, which nobody else can change */
    uint64_t size; /* when it was opened or loaded */
    struct timespec modified;
} ocr_file;

/* Opens a path, or standard input for NULL, and refuses what is no image or too large. A pipe is
 * copied to a file in memory. Close the file also after a failure. */
ocr_status ocr_file_open(ocr_file *file, const char *path, ocr_error *err);
/* Likewise for bytes that outlive the file. It has no descriptor. */
ocr_status ocr_file_borrow(ocr_file *file, const void *data, size_t size, ocr_error *err);
/* An empty file in memory, for another program to write to. */
ocr_status ocr_file_scratch(ocr_file *file, ocr_error *err);
/* Makes `bytes` valid, unless they are already, and gives up the descriptor. */
ocr_status ocr_file_load(ocr_file *file, ocr_error *err);
void ocr_file_close(ocr_file *file);

/* Whether it has not been loaded, and loading would cost much more than a page or a refusal. */
bool ocr_file_is_large(const ocr_file *file);
/* Copies a part, whether the file is loaded or not. Returns how many bytes could be read. */
size_t ocr_file_read(const ocr_file *file, uint64_t at, void *to, size_t size);
/* Fails if a file that is not loaded has been written to since it was opened. */
ocr_status ocr_file_check_unchanged(const ocr_file *file, ocr_error *err);

#endif
