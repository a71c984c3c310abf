/* A test case in ONNX's layout: model.onnx, and test_data_set_N/input_N.pb and output_N.pb. */
#ifndef OCR_TESTS_ONNX_CHECK_CASE_H
#define OCR_TESTS_ONNX_CHECK_CASE_H

#include "nn/nn.h"

typedef struct {
    size_t count;
    nn_tensor *tensors;
    void **memory; /* two entries for each tensor */
} tensor_files;

/* The caller frees *bytes. */
ocr_status read_file(const char *path, void **bytes, size_t *size, ocr_error *err);

/* Reads FOLDER/STEM_0.pb and so on. The caller frees the files, also after a failure. */
ocr_status tensor_files_read(tensor_files *files, const char *folder, const char *stem,
                             size_t count, ocr_error *err);
void tensor_files_free(tensor_files *files);

/* Reals agree within 1e-3 of the value plus `spread` times the tensor's largest magnitude. */
ocr_status compare_tensors(const nn_tensor *got, const nn_tensor *want, size_t index, double spread,
                           ocr_error *err);

#endif
