#include "nn/onnx.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    TENSOR_DIMS = 1,
    TENSOR_TYPE = 2,
    TENSOR_FLOATS = 4,
    TENSOR_INT32S = 5,
    TENSOR_INT64S = 7,
    TENSOR_RAW = 9,
    TENSOR_DOUBLES = 10,
    TENSOR_UINT64S = 11,
    TENSOR_LOCATION = 14,
};

static pb_numbers typed_field(pb_message message, nn_type type)
{
    switch (type) {
    case NN_F32:
        return pb_numbers_of(message, TENSOR_FLOATS, PB_FIXED32);
    case NN_F64:
        return pb_numbers_of(message, TENSOR_DOUBLES, PB_FIXED64);
    case NN_I64:
        return pb_numbers_of(message, TENSOR_INT64S, PB_VARINT);
    case NN_U32:
    case NN_U64:
        return pb_numbers_of(message, TENSOR_UINT64S, PB_VARINT);
    default:
        return pb_numbers_of(message, TENSOR_INT32S, PB_VARINT);
    }
}

void nn_read_numbers(pb_numbers numbers, const nn_tensor *tensor, size_t count)
{
    /* Reals arrive as their bits. */
    static const nn_type bits_of_size[] = {[1] = NN_U8, [2] = NN_U16, [4] = NN_U32, [8] = NN_U64};
    nn_tensor bits = {.type = bits_of_size[nn_type_size(tensor->type)], .data = tensor->data};
    uint64_t value;
    for (size_t i = 0; i < count && pb_next_number(&numbers, &value); i++)
        nn_set_int(&bits, i, (int64_t)value);
}

static ocr_status read_shape(pb_message message, nn_tensor *tensor, ocr_error *err)
{
    pb_numbers dims = pb_numbers_of(message, TENSOR_DIMS, PB_VARINT);
    for (uint64_t dim; pb_next_number(&dims, &dim);) {
        if (tensor->rank == NN_MAX_RANK)
            return ocr_fail(err, OCR_ERR_LIMIT, "a tensor has more than %d axes", NN_MAX_RANK);
        tensor->dim[tensor->rank++] = (int64_t)dim;
    }
    if (!nn_shape_valid(tensor))
        return ocr_fail(err, OCR_ERR_LIMIT,
                        "a tensor has a negative size or more than %" PRId64 " elements",
                        (int64_t)NN_MAX_ELEMENTS);
    return OCR_OK;
}

ocr_status nn_read_tensor(pb_message message, nn_tensor *tensor, void **owned, ocr_error *err)
{
    *tensor = (nn_tensor){0};
    *owned = NULL;
    int64_t type = 0;
    pb_message raw = {0}, fields = message;
    for (pb_field field; pb_next(&fields, &field);) {
        if (field.number == TENSOR_TYPE)
            type = (int64_t)field.value;
        else if (field.number == TENSOR_RAW)
            raw = field.body;
        else if (field.number == TENSOR_LOCATION && field.value)
            return ocr_fail(
                err, OCR_ERR_UNSUPPORTED,
                "weights in external files are not supported; save the model as one file");
    }
    if (!nn_type_size(type))
        return ocr_fail(err, OCR_ERR_UNSUPPORTED, "ONNX element type %" PRId64 " is not supported",
                        type);
    tensor->type = (nn_type)type;
    NN_TRY(read_shape(message, tensor, err));

    size_t size = nn_type_size(type), count = nn_count(tensor);
    pb_numbers numbers = typed_field(message, tensor->type);
    if (tensor->type == NN_F32 && !raw.at && pb_count(message, TENSOR_FLOATS) == 1) {
        pb_field packed; /* these are the same bytes as raw data */
        if (pb_find(&message, TENSOR_FLOATS, &packed))
            raw = packed.body;
    }
    if (raw.at ? pb_size(raw) != count * size : pb_count_numbers(numbers) != count)
        return ocr_fail(err, OCR_ERR_CORRUPT, "a tensor's data does not match its shape");
    if (raw.at && (uintptr_t)raw.at % size == 0) {
        tensor->data = (void *)raw.at;
        return OCR_OK;
    }
    tensor->data = *owned = malloc(count * size + 1);
    if (!*owned)
        return ocr_no_memory(err);
    if (raw.at)
        memcpy(*owned, raw.at, count * size);
    else
        nn_read_numbers(numbers, tensor, count);
    return OCR_OK;
}
