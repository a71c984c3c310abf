/* Elementwise functions that graphs use on few values, and Cast. */
#include "nn/ops/ops.h"

#include <inttypes.h>
#include <math.h>

enum { ABS, CEIL, EXP, FLOOR, LOG, NEG, SQRT };

static double negate(double value)
{
    return -value;
}

static ocr_status run(nn_call *call)
{
    static double (*const functions[])(double) = {fabs, ceil, exp, floor, log, negate, sqrt};
    nn_tensor out = *call->in[0];
    NN_TRY(nn_output(call, 0, &out));
    for (size_t i = 0, count = nn_count(&out); i < count; i++)
        nn_set_real(&out, i, functions[call->node->op->variant](nn_get_real(call->in[0], i)));
    return OCR_OK;
}

static ocr_status check_cast(nn_node *node, ocr_error *err)
{
    int64_t type = nn_attr_int(node, "to", 0);
    return nn_type_size(type) ? OCR_OK
                              : nn_refuse(node, err, "to=%" PRId64 " is not supported", type);
}

static ocr_status run_cast(nn_call *call)
{
    const nn_tensor *in = call->in[0];
    nn_tensor out = *in;
    out.type = (nn_type)nn_attr_int(call->node, "to", 0);
    if (out.type == in->type)
        return nn_output_view(call, in);
    NN_TRY(nn_output(call, 0, &out));
    for (size_t i = 0, count = nn_count(&out); i < count; i++)
        if (nn_is_real(in->type) || nn_is_real(out.type))
            nn_set_real(&out, i, nn_get_real(in, i));
        else
            nn_set_int(&out, i, nn_get_int(in, i));
    return OCR_OK;
}

#define FUNCTION(text, kind)                                                                       \
    {                                                                                              \
        .name = (text), .required = 1, .inputs = 1, .layout = NN_ANY_ORDER, .variant = (kind),     \
        .run = run                                                                                 \
    }
const nn_op nn_op_abs = FUNCTION("Abs", ABS);
const nn_op nn_op_ceil = FUNCTION("Ceil", CEIL);
const nn_op nn_op_exp = FUNCTION("Exp", EXP);
const nn_op nn_op_floor = FUNCTION("Floor", FLOOR);
const nn_op nn_op_log = FUNCTION("Log", LOG);
const nn_op nn_op_neg = FUNCTION("Neg", NEG);
const nn_op nn_op_sqrt = FUNCTION("Sqrt", SQRT);
const nn_op nn_op_cast = {.name = "Cast",
                          .attributes = "saturate to",
                          .required = 1,
                          .inputs = 1,
                          .layout = NN_ANY_ORDER,
                          .check = check_cast,
                          .run = run_cast};
