/* Resize, nearest and linear, one axis after the other. */
#include "nn/ops/ops.h"
#include "nn/ops/walk.h"

#include <math.h>

enum { NEAREST, LINEAR };
enum { HALF_PIXEL, PYTORCH_HALF_PIXEL, ALIGN_CORNERS, ASYMMETRIC, TF_HALF_PIXEL };
enum { PREFER_FLOOR, PREFER_CEIL, FLOOR, CEIL };
static const char *const modes[] = {"nearest", "linear", NULL};
static const char *const mappings[] = {"half_pixel", "pytorch_half_pixel",   "align_corners",
                                       "asymmetric", "tf_half_pixel_for_nn", NULL};
static const char *const roundings[] = {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil",
                                        NULL};

typedef struct {
    int64_t in, out;
    float scale, length; /* the output's, before it is rounded down */
    int mapping, rounding;
} axis_map;

static ocr_status check(nn_node *node, ocr_error *err)
{
    if (nn_attr_int(node, "antialias", 0))
        return nn_refuse(node, err, "antialias=1 is not supported");
    NN_TRY(nn_check_choice(node, "keep_aspect_ratio_policy", (const char *const[]){"stretch", NULL},
                           err));
    NN_TRY(nn_check_choice(node, "mode", modes, err));
    NN_TRY(nn_check_choice(node, "nearest_mode", roundings, err));
    return nn_check_choice(node, "coordinate_transformation_mode", mappings, err);
}

/* In float, as ONNX Runtime does it, so that ties fall the same way. */
static float position_of(const axis_map *map, int64_t index)
{
    float x = (float)index, at = (x + 0.5F) / map->scale;
    if (map->mapping == ASYMMETRIC)
        at = x / map->scale;
    else if (map->out == 1 && (map->mapping == ALIGN_CORNERS || map->mapping == PYTORCH_HALF_PIXEL))
        at = 0;
    else if (map->mapping == ALIGN_CORNERS)
        at = x * (float)(map->in - 1) / (map->length - 1);
    else if (map->mapping != TF_HALF_PIXEL)
        at -= 0.5F;
    return fminf(fmaxf(at, 0), (float)(map->in - 1));
}

static ocr_status resize_nearest(nn_call *call, const axis_map *map, int axis, const nn_tensor *in,
                                 const nn_tensor *out)
{
    int64_t *index = nn_temporary(call, (size_t)map->out, sizeof *index);
    if (!index)
        return ocr_no_memory(call->err);
    for (int64_t i = 0; i < map->out; i++) {
        float at = position_of(map, i);
        float choices[] = {ceilf(at - 0.5F), floorf(at + 0.5F), floorf(at), ceilf(at)};
        index[i] = OCR_MIN((int64_t)choices[map->rounding], map->in - 1);
    }
    nn_take(in, axis, index, (size_t)map->out, NULL, out->data);
    return OCR_OK;
}

static void resize_linear(const axis_map *map, int axis, const nn_tensor *in, const nn_tensor *out)
{
    size_t run = nn_span(in, axis + 1, in->rank);
    const float *from = in->data;
    float *to = out->data;
    for (size_t outer = nn_span(in, 0, axis); outer > 0; outer--, from += (size_t)map->in * run)
        for (int64_t i = 0; i < map->out; i++) {
            float at = position_of(map, i);
            int64_t first = OCR_MIN((int64_t)at, map->in - 1);
            const float *a = from + (size_t)first * run, *b = first + 1 < map->in ? a + run : a;
            for (size_t k = 0; k < run; k++)
                *to++ = a[k] + (b[k] - a[k]) * (at - (float)first);
        }
}

static ocr_status read_maps(const nn_call *call, axis_map maps[NN_MAX_RANK])
{
    const nn_node *node = call->node;
    bool old = node->opset < 11; /* has no roi, and one way to map and round */
    const nn_tensor *in = call->in[0], *axes = nn_attr(node, "axes");
    const nn_tensor *sizes = call->in[3] && nn_count(call->in[3]) ? call->in[3] : NULL;
    const nn_tensor *given = sizes ? sizes : call->in[old ? 1 : 2];
    if (!given || nn_count(given) != (axes ? nn_count(axes) : (size_t)in->rank))
        return nn_invalid(call, "it needs a scale or a size for each axis");
    for (int i = 0; i < in->rank; i++)
        maps[i] = (axis_map){in->dim[i],
                             in->dim[i],
                             1,
                             (float)in->dim[i],
                             old ? ASYMMETRIC
                                 : nn_attr_choice(node, "coordinate_transformation_mode", mappings),
                             old ? FLOOR : nn_attr_choice(node, "nearest_mode", roundings)};
    for (size_t i = 0; i < nn_count(given); i++) {
        int axis = nn_stored_axis(node, axes ? nn_get_int(axes, i) : (int64_t)i, in->rank);
        if (axis < 0)
            return nn_invalid(call, "an axis is out of range");
        axis_map *map = &maps[axis];
        float value = (float)nn_get_real(given, i), out = sizes ? value : value * (float)map->in;
        if (!(value >= 0 && out <= (float)NN_MAX_ELEMENTS) || (map->in == 0 && out >= 1))
            return nn_invalid(call, "a scale or size is out of range");
        map->length = out;
        map->out = (int64_t)out;
        map->scale = sizes && map->in ? value / (float)map->in : value;
    }
    return OCR_OK;
}

static bool changes(const axis_map *map)
{
    return map->scale != 1 || map->in != map->out;
}

static ocr_status run(nn_call *call)
{
    axis_map maps[NN_MAX_RANK] = {{0}};
    NN_TRY(read_maps(call, maps));
    bool linear = nn_attr_choice(call->node, "mode", modes) == LINEAR;
    if (linear)
        NN_TRY(nn_expect_type(call, 0, NN_F32));
    nn_tensor current = *call->in[0], next;
    int last = 0;
    while (last < current.rank && !changes(&maps[last]))
        last++;
    if (last == current.rank)
        return nn_output_view(call, &current);
    for (int axis = current.rank - 1; axis >= last; axis--) {
        if (!changes(&maps[axis]))
            continue;
        NN_TRY(nn_next_stage(call, &current, axis, maps[axis].out, axis == last, &next));
        if (linear)
            resize_linear(&maps[axis], axis, &current, &next);
        else
            NN_TRY(resize_nearest(call, &maps[axis], axis, &current, &next));
        current = next;
    }
    return OCR_OK;
}

const nn_op nn_op_resize = {
    .name = "Resize",
    .attributes = "antialias axes coordinate_transformation_mode cubic_coeff_a exclude_outside "
                  "extrapolation_value keep_aspect_ratio_policy mode nearest_mode",
    .required = 1,
    .inputs = 4,
    .layout = NN_ANY_ORDER,
    .check = check,
    .run = run};
