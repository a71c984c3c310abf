/* Pad, one axis after the other. */
#include "nn/ops/ops.h"
#include "nn/ops/walk.h"

enum { CONSTANT, EDGE, REFLECT, WRAP };
static const char *const modes[] = {"constant", "edge", "reflect", "wrap", NULL};

static ocr_status check(nn_node *node, ocr_error *err)
{
    return nn_check_choice(node, "mode", modes, err);
}

static int64_t source_of(int mode, int64_t at, int64_t size)
{
    if (mode == CONSTANT || size == 0)
        return at >= 0 && at < size ? at : -1;
    if (mode == EDGE || size == 1)
        return OCR_CLAMP(at, 0, size - 1);
    int64_t period = mode == WRAP ? size : 2 * (size - 1);
    at = (at % period + period) % period;
    return at < size ? at : period - at;
}

/* Fills the amounts by stored axis. */
static ocr_status read_pads(const nn_call *call, int64_t amount[2][NN_MAX_RANK])
{
    const nn_tensor *pads = nn_list(call, "pads", 1), *axes = call->in[3];
    int rank = call->in[0]->rank;
    size_t count = axes ? nn_count(axes) : (size_t)rank;
    if (!pads || nn_count(pads) != 2 * count)
        return nn_invalid(call, "pads needs two values for each axis");
    for (size_t i = 0; i < 2 * count; i++) {
        size_t place = i % count;
        int axis =
            nn_stored_axis(call->node, axes ? nn_get_int(axes, place) : (int64_t)place, rank);
        int64_t value = nn_get_int(pads, i);
        if (axis < 0 || value < -NN_MAX_ELEMENTS || value > NN_MAX_ELEMENTS)
            return nn_invalid(call, "an axis or a pad is out of range");
        amount[i / count][axis] = value;
    }
    return OCR_OK;
}

static ocr_status run(nn_call *call)
{
    int64_t amount[2][NN_MAX_RANK] = {{0}};
    NN_TRY(read_pads(call, amount));
    nn_tensor current = *call->in[0], next;
    const nn_tensor *value = nn_list(call, "value", 2);
    union {
        double real;
        int64_t integer;
    } storage = {0};
    nn_tensor filler = {.type = current.type, .data = &storage};
    if (value && nn_count(value))
        nn_set_real(&filler, 0, nn_get_real(value, 0));
    int mode = nn_attr_choice(call->node, "mode", modes), last = 0;
    while (last < current.rank && !amount[0][last] && !amount[1][last])
        last++;
    if (last == current.rank)
        return nn_output_view(call, &current);
    for (int axis = current.rank - 1; axis >= last; axis--) {
        if (!amount[0][axis] && !amount[1][axis])
            continue;
        int64_t size = current.dim[axis] + amount[0][axis] + amount[1][axis];
        NN_TRY(nn_next_stage(call, &current, axis, size, axis == last, &next));
        int64_t *index = nn_temporary(call, (size_t)size, sizeof *index);
        if (!index)
            return ocr_no_memory(call->err);
        for (int64_t i = 0; i < size; i++)
            index[i] = source_of(mode, i - amount[0][axis], current.dim[axis]);
        nn_take(&current, axis, index, (size_t)size, filler.data, next.data);
        current = next;
    }
    return OCR_OK;
}

const nn_op nn_op_pad = {.name = "Pad",
                         .attributes = "mode pads value",
                         .required = 1,
                         .inputs = 4,
                         .layout = NN_ANY_ORDER,
                         .check = check,
                         .run = run};
