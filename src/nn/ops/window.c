#include "nn/ops/window.h"

#include <string.h>

enum { MAX_STEP = 1 << 16 }; /* of strides, pads and the like, so that no product overflows */

static const char *const auto_pads[] = {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER", NULL};

nn_auto_pad nn_auto_pad_of(const nn_node *node)
{
    return (nn_auto_pad)nn_attr_choice(node, "auto_pad", auto_pads);
}

ocr_status nn_check_window(nn_node *node, ocr_error *err)
{
    static const struct {
        const char *name;
        int64_t least;
    } lists[] = {{"kernel_shape", 1}, {"strides", 1},        {"dilations", 1},   {"group", 1},
                 {"pads", 0},         {"output_padding", 0}, {"output_shape", 0}};
    for (size_t i = 0; i < OCR_COUNT(lists); i++) {
        const nn_tensor *list = nn_attr(node, lists[i].name);
        for (size_t k = 0; list && k < nn_count(list); k++)
            if (nn_get_int(list, k) < lists[i].least || nn_get_int(list, k) > MAX_STEP)
                return nn_refuse(node, err, "%s is out of range", lists[i].name);
    }
    return nn_check_choice(node, "auto_pad", auto_pads, err);
}

bool nn_list_is_all(const nn_node *node, const char *name, int64_t value)
{
    const nn_tensor *list = nn_attr(node, name);
    for (size_t i = 0; list && i < nn_count(list); i++)
        if (nn_get_int(list, i) != value)
            return false;
    return true;
}

/* The lists end with the last spatial axis. */
int64_t nn_window_attr(const nn_node *node, const char *name, const nn_window *window, int axis,
                       int64_t fallback)
{
    const nn_tensor *list = nn_attr(node, name);
    size_t from_end = (size_t)(NN_SPATIAL - axis);
    if (!list || from_end > (size_t)window->rank || from_end > nn_count(list))
        return fallback;
    return nn_get_int(list, nn_count(list) - from_end);
}

static ocr_status check_lengths(const nn_call *call, size_t rank)
{
    static const char *const names[] = {"pads", "kernel_shape", "strides", "dilations",
                                        "output_padding"};
    for (size_t i = 0; i < OCR_COUNT(names); i++) {
        const nn_tensor *list = nn_attr(call->node, names[i]);
        if (list && nn_count(list) != (i == 0 ? 2 * rank : rank))
            return nn_invalid(call, "%s does not fit %zu spatial axes", names[i], rank);
    }
    return OCR_OK;
}

ocr_status nn_window_read(const nn_call *call, const nn_tensor *weights, nn_window *w)
{
    const nn_node *node = call->node;
    const nn_tensor *x = call->in[0];
    if (x->rank < 3 || x->rank > 2 + NN_SPATIAL || (weights && weights->rank != x->rank))
        return nn_invalid(call, "the input has %d axes", x->rank);
    *w = (nn_window){x->rank - 2, (size_t)x->dim[0], (size_t)x->dim[x->rank - 1], {{0}}};
    NN_TRY(check_lengths(call, (size_t)w->rank));
    const nn_tensor *pads = nn_auto_pad_of(node) == NN_PAD_GIVEN ? nn_attr(node, "pads") : NULL;
    for (int axis = 0; axis < NN_SPATIAL; axis++) {
        int own = axis - (NN_SPATIAL - w->rank);
        nn_extent *e = &w->axis[axis];
        *e = (nn_extent){.in = 1, .kernel = 1, .stride = 1, .dilation = 1};
        if (own < 0)
            continue;
        e->in = x->dim[1 + own];
        e->kernel =
            nn_window_attr(node, "kernel_shape", w, axis, weights ? weights->dim[2 + own] : 1);
        if (e->in == 0 || e->kernel == 0 || (weights && e->kernel != weights->dim[2 + own]))
            return nn_invalid(call, "the image or kernel is empty, or not of kernel_shape");
        e->stride = nn_window_attr(node, "strides", w, axis, 1);
        e->dilation = nn_window_attr(node, "dilations", w, axis, 1);
        e->before = pads ? nn_get_int(pads, (size_t)own) : 0;
        e->after = pads ? nn_get_int(pads, (size_t)own + (size_t)w->rank) : 0;
    }
    return OCR_OK;
}

ocr_status nn_window_slide(const nn_call *call, const nn_tensor *weights, nn_window *w)
{
    NN_TRY(nn_window_read(call, weights, w));
    nn_auto_pad mode = nn_auto_pad_of(call->node);
    bool round_up = nn_attr_int(call->node, "ceil_mode", 0) != 0;
    for (int axis = 0; axis < NN_SPATIAL; axis++) {
        nn_extent *e = &w->axis[axis];
        if (mode >= NN_PAD_SAME_UPPER) {
            int64_t total = OCR_MAX(nn_reach(e, (e->in + e->stride - 1) / e->stride) - e->in, 0);
            e->before = mode == NN_PAD_SAME_UPPER ? total / 2 : total - total / 2;
            e->after = total - e->before;
        }
        int64_t room =
            e->in + e->before + e->after - nn_reach(e, 1) + (round_up ? e->stride - 1 : 0);
        if (room < 0)
            return nn_invalid(call, "the input is smaller than the kernel");
        e->out = room / e->stride + 1;
        /* No window starts in the padding behind the input. */
        if (round_up && e->out > 1 && (e->out - 1) * e->stride >= e->in + e->before)
            e->out--;
    }
    return OCR_OK;
}

nn_tensor nn_window_output(const nn_window *w, nn_type type, size_t channels)
{
    nn_tensor out = {type, w->rank + 2, {(int64_t)w->batch}, NULL};
    for (int i = 0; i < w->rank; i++)
        out.dim[1 + i] = w->axis[NN_SPATIAL - w->rank + i].out;
    out.dim[1 + w->rank] = (int64_t)channels;
    return out;
}

void nn_window_copy(const nn_window *window, const void *image, size_t pixel_size,
                    const int64_t first[NN_SPATIAL], const int64_t size[NN_SPATIAL], int filler,
                    void *out)
{
    int64_t depth = window->axis[NN_DEPTH].in, height = window->axis[NN_HEIGHT].in;
    int64_t width = window->axis[NN_WIDTH].in, x = first[NN_WIDTH];
    size_t row_size = (size_t)size[NN_WIDTH] * pixel_size;
    size_t left = (size_t)OCR_CLAMP(-x, 0, size[NN_WIDTH]) * pixel_size;
    size_t right = (size_t)OCR_CLAMP(width - x, 0, size[NN_WIDTH]) * pixel_size;
    char *row = out;
    for (int64_t z = first[NN_DEPTH]; z < first[NN_DEPTH] + size[NN_DEPTH]; z++)
        for (int64_t y = first[NN_HEIGHT]; y < first[NN_HEIGHT] + size[NN_HEIGHT]; y++) {
            if (z < 0 || z >= depth || y < 0 || y >= height || right <= left) {
                memset(row, filler, row_size);
            } else {
                size_t at = (size_t)((z * height + y) * width + OCR_MAX(x, 0)) * pixel_size;
                memset(row, filler, left);
                memcpy(row + left, (const char *)image + at, right - left);
                memset(row + right, filler, row_size - right);
            }
            row += row_size;
        }
}
