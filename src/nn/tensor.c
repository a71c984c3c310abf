#include "nn/tensor.h"

#include <math.h>

size_t nn_type_size(int64_t type)
{
    static const uint8_t sizes[] = {
        [NN_F32] = 4, [NN_U8] = 1,   [NN_I8] = 1,  [NN_U16] = 2, [NN_I16] = 2, [NN_I32] = 4,
        [NN_I64] = 8, [NN_BOOL] = 1, [NN_F16] = 2, [NN_F64] = 8, [NN_U32] = 4, [NN_U64] = 8};
    return type >= 0 && type < (int64_t)sizeof sizes ? sizes[type] : 0;
}

bool nn_is_real(nn_type type)
{
    return type == NN_F32 || type == NN_F64 || type == NN_F16;
}

bool nn_shape_valid(const nn_tensor *tensor)
{
    if (tensor->rank < 0 || tensor->rank > NN_MAX_RANK)
        return false;
    int64_t product = 1;
    for (int i = 0; i < tensor->rank; i++) {
        if (tensor->dim[i] < 0 || tensor->dim[i] > NN_MAX_ELEMENTS)
            return false;
        product *= OCR_MAX(tensor->dim[i], 1);
        if (product > NN_MAX_ELEMENTS)
            return false;
    }
    return true;
}

bool nn_same_shape(const nn_tensor *a, const nn_tensor *b)
{
    bool same = a->rank == b->rank;
    for (int i = 0; same && i < a->rank; i++)
        same = a->dim[i] == b->dim[i];
    return same;
}

size_t nn_span(const nn_tensor *tensor, int first, int last)
{
    size_t count = 1;
    for (int i = first; i < last; i++)
        count *= (size_t)tensor->dim[i];
    return count;
}

size_t nn_count(const nn_tensor *tensor)
{
    return nn_span(tensor, 0, tensor->rank);
}

size_t nn_bytes(const nn_tensor *tensor)
{
    return nn_count(tensor) * nn_type_size(tensor->type);
}

static double from_half(unsigned bits)
{
    int exponent = (int)(bits >> 10 & 31);
    unsigned fraction = bits & 1023;
    double size = ldexp(exponent ? fraction + 1024 : fraction, OCR_MAX(exponent, 1) - 25);
    if (exponent == 31)
        size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static uint16_t to_half(double value)
{
    unsigned sign = signbit(value) ? 0x8000 : 0;
    double size = fabs(value);
    if (!(size < 65520))
        return (uint16_t)(sign | (isnan(size) ? 0x7e00 : 0x7c00));
    int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    /* A fraction that rounds up to 2 carries into the exponent. */
    return (uint16_t)(sign |
                      (unsigned)((exponent + 14) * 1024 + lrint(ldexp(size, 10 - exponent))));
}

static int64_t cut_to_int(double value)
{
    if (fabs(value) < 0x1p63)
        return (int64_t)value;
    if (isnan(value))
        return 0;
    return value > 0 ? INT64_MAX : INT64_MIN;
}

static double get_real(const nn_tensor *tensor, size_t index)
{
    if (tensor->type == NN_F32)
        return ((const float *)tensor->data)[index];
    if (tensor->type == NN_F64)
        return ((const double *)tensor->data)[index];
    return from_half(((const uint16_t *)tensor->data)[index]);
}

double nn_get_real(const nn_tensor *tensor, size_t index)
{
    if (tensor->type == NN_U64)
        return (double)((const uint64_t *)tensor->data)[index];
    return nn_is_real(tensor->type) ? get_real(tensor, index) : (double)nn_get_int(tensor, index);
}

int64_t nn_get_int(const nn_tensor *tensor, size_t index)
{
    switch (tensor->type) {
    case NN_U8:
    case NN_BOOL:
        return ((const uint8_t *)tensor->data)[index];
    case NN_I8:
        return ((const int8_t *)tensor->data)[index];
    case NN_U16:
        return ((const uint16_t *)tensor->data)[index];
    case NN_I16:
        return ((const int16_t *)tensor->data)[index];
    case NN_U32:
        return ((const uint32_t *)tensor->data)[index];
    case NN_I32:
        return ((const int32_t *)tensor->data)[index];
    case NN_U64:
    case NN_I64:
        return ((const int64_t *)tensor->data)[index];
    default:
        return cut_to_int(get_real(tensor, index));
    }
}

static void set_int(const nn_tensor *tensor, size_t index, int64_t value)
{
    switch (nn_type_size(tensor->type)) {
    case 1:
        ((uint8_t *)tensor->data)[index] = (uint8_t)(tensor->type == NN_BOOL ? value != 0 : value);
        break;
    case 2:
        ((uint16_t *)tensor->data)[index] = (uint16_t)value;
        break;
    case 4:
        ((uint32_t *)tensor->data)[index] = (uint32_t)value;
        break;
    default:
        ((int64_t *)tensor->data)[index] = value;
    }
}

void nn_set_real(const nn_tensor *tensor, size_t index, double value)
{
    if (tensor->type == NN_F32)
        ((float *)tensor->data)[index] = (float)value;
    else if (tensor->type == NN_F64)
        ((double *)tensor->data)[index] = value;
    else if (tensor->type == NN_F16)
        ((uint16_t *)tensor->data)[index] = to_half(value);
    else
        set_int(tensor, index, tensor->type == NN_BOOL ? value != 0 : cut_to_int(value));
}

void nn_set_int(const nn_tensor *tensor, size_t index, int64_t value)
{
    if (nn_is_real(tensor->type))
        nn_set_real(tensor, index, (double)value);
    else
        set_int(tensor, index, value);
}
