/* Reads ONNX's files. Field numbers are those of onnx.proto. */
#ifndef OCR_NN_ONNX_H
#define OCR_NN_ONNX_H

#include "nn/graph.h"
#include "nn/proto.h"

/* Fills an empty model from a ModelProto. */
ocr_status nn_read_model(nn_model *model, const void *bytes, size_t size, ocr_error *err);

/* Reads a TensorProto. Its data lies in the message where alignment allows, and otherwise in
 * *owned, which the caller frees, also after a failure. */
ocr_status nn_read_tensor(pb_message message, nn_tensor *tensor, void **owned, ocr_error *err);

/* Reads up to `count` numbers of a repeated field into a tensor that has room for them. */
void nn_read_numbers(pb_numbers numbers, const nn_tensor *tensor, size_t count);

#endif
