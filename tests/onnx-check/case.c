#include "case.h"

#include "nn/onnx.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

ocr_status read_file(const char *path, void **bytes, size_t *size, ocr_error *err)
{
    *bytes = NULL;
    FILE *file = fopen(path, "rb");
    if (!file)
        return ocr_fail(err, OCR_ERR_IO, "%s: %s", path, strerror(errno));
    struct stat info;
    bool whole = fstat(fileno(file), &info) == 0 && (*bytes = malloc((size_t)info.st_size + 1)) &&
                 (*size = fread(*bytes, 1, (size_t)info.st_size, file)) == (size_t)info.st_size;
    fclose(file);
    return whole ? OCR_OK : ocr_fail(err, OCR_ERR_IO, "%s: cannot be read", path);
}

ocr_status tensor_files_read(tensor_files *files, const char *folder, const char *stem,
                             size_t count, ocr_error *err)
{
    *files = (tensor_files){count, calloc(count + 1, sizeof(nn_tensor)),
                            calloc(2 * count + 1, sizeof(void *))};
    if (!files->tensors || !files->memory)
        return ocr_no_memory(err);
    for (size_t i = 0; i < count; i++) {
        char path[4200];
        size_t size = 0;
        bool broken = false;
        snprintf(path, sizeof path, "%s/%s_%zu.pb", folder, stem, i);
        NN_TRY(read_file(path, &files->memory[2 * i], &size, err));
        const uint8_t *bytes = files->memory[2 * i];
        NN_TRY(nn_read_tensor((pb_message){bytes, bytes + size, &broken}, &files->tensors[i],
                              &files->memory[2 * i + 1], err));
        if (broken)
            return ocr_fail(err, OCR_ERR_CORRUPT, "%s: not a tensor", path);
    }
    return OCR_OK;
}

void tensor_files_free(tensor_files *files)
{
    for (size_t i = 0; files->memory && i < 2 * files->count; i++)
        free(files->memory[i]);
    free(files->memory);
    free(files->tensors);
}

static bool agrees(const nn_tensor *got, const nn_tensor *want, size_t at, double slack)
{
    if (!nn_is_real(want->type))
        return nn_get_int(got, at) == nn_get_int(want, at);
    double a = nn_get_real(got, at), b = nn_get_real(want, at);
    if (!isfinite(b))
        return a == b || (isnan(a) && isnan(b));
    return fabs(a - b) <= 1e-3 * fabs(b) + slack;
}

ocr_status compare_tensors(const nn_tensor *got, const nn_tensor *want, size_t index, double spread,
                           ocr_error *err)
{
    if (got->type != want->type || !nn_same_shape(got, want))
        return ocr_fail(err, OCR_ERR_CORRUPT,
                        "output %zu has another type or shape: type %d, %d axes and %zu values, "
                        "expected type %d, %d axes and %zu values",
                        index, got->type, got->rank, nn_count(got), want->type, want->rank,
                        nn_count(want));
    size_t count = nn_count(want), wrong = 0, first = 0;
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(nn_get_real(want, i)))
            largest = fmax(largest, fabs(nn_get_real(want, i)));
    for (size_t i = 0; i < count; i++)
        if (!agrees(got, want, i, spread * largest) && wrong++ == 0)
            first = i;
    if (wrong)
        return ocr_fail(err, OCR_ERR_CORRUPT,
                        "output %zu: %zu of %zu values differ; at %zu is %.7g, expected %.7g",
                        index, wrong, count, first, nn_get_real(got, first),
                        nn_get_real(want, first));
    return OCR_OK;
}
