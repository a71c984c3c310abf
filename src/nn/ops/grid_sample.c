/* GridSample. The common case is a kernel; the others go tap by tap, in doubles. */
#include "nn/ops/ops.h"

#include <math.h>

enum { LINEAR, NEAREST, CUBIC, MODES };
enum { ZEROS, BORDER, REFLECTION };
enum { MAX_TAPS = 4, MAX_AXES = NN_MAX_RANK - 2 };
static const char *const modes[] = {"linear",  "nearest", "cubic", "bilinear",
                                    "nearest", "bicubic", NULL};
static const char *const paddings[] = {"zeros", "border", "reflection", NULL};

typedef struct {
    int mode, padding;
    bool align_corners;
} settings;

/* The taps along one axis that lie inside the input. */
typedef struct {
    int count;
    size_t index[MAX_TAPS];
    double weight[MAX_TAPS];
} taps;

static ocr_status check(nn_node *node, ocr_error *err)
{
    NN_TRY(nn_check_choice(node, "mode", modes, err));
    return nn_check_choice(node, "padding_mode", paddings, err);
}

/* Brings a position inside, unless the padding is zeros. */
static double pad(const settings *s, double at, double size)
{
    if (s->padding == ZEROS)
        return at;
    if (s->padding == REFLECTION) {
        double low = s->align_corners ? 0 : -0.5, span = s->align_corners ? size - 1 : size;
        at = low + fabs(remainder(at - low, 2 * span));
    }
    return fmin(fmax(at, 0), size - 1); /* which also turns NaN into 0 */
}

static double cubic_weight(double distance)
{
    const double a = -0.75, d = fabs(distance);
    return d <= 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : a * (((d - 5) * d + 8) * d - 4);
}

static taps taps_of(const settings *s, double coordinate, double size, bool single)
{
    /* In the grid's own precision, so that ties fall as they do elsewhere. */
    double shifted = single ? (float)(coordinate + 1) : coordinate + 1;
    double scaled = shifted * (s->align_corners ? size - 1 : size);
    double at = ((single ? (float)scaled : scaled) - !s->align_corners) / 2;
    if (s->mode != CUBIC || !isfinite(at))
        at = pad(s, at, size);
    static const int counts[] = {2, 1, 4};
    double first = s->mode == NEAREST ? rint(at) : floor(at) - (s->mode == CUBIC);
    taps t = {0};
    for (int i = 0; i < counts[s->mode]; i++) {
        double index = pad(s, first + i, size), distance = at - (first + i);
        if (!(index >= 0 && index < size))
            continue;
        t.index[t.count] = (size_t)index;
        t.weight[t.count++] = s->mode == CUBIC    ? cubic_weight(distance)
                              : s->mode == LINEAR ? 1 - fabs(distance)
                                                  : 1;
    }
    return t;
}

static double blend(const nn_tensor *x, const taps *t, size_t plane)
{
    int axes = x->rank - 2, corners = 1;
    for (int i = 0; i < axes; i++)
        corners *= t[i].count;
    double sum = 0;
    for (int corner = 0; corner < corners; corner++) {
        size_t at = plane;
        double weight = 1;
        for (int i = 0, rest = corner; i < axes; rest /= t[i++].count) {
            at = at * (size_t)x->dim[2 + i] + t[i].index[rest % t[i].count];
            weight *= t[i].weight[rest % t[i].count];
        }
        sum += weight * nn_get_real(x, at);
    }
    return sum;
}

static void sample_any(const settings *s, const nn_tensor *x, const nn_tensor *grid,
                       const nn_tensor *out)
{
    size_t axes = (size_t)x->rank - 2, channels = (size_t)x->dim[1];
    size_t points = nn_span(out, 2, out->rank), total = (size_t)x->dim[0] * points;
    for (size_t point = 0; point < total; point++) {
        taps t[MAX_AXES] = {{0}};
        for (size_t i = 0; i < axes; i++) /* the grid names the last axis first */
            t[i] = taps_of(s, nn_get_real(grid, (point + 1) * axes - 1 - i), (double)x->dim[2 + i],
                           grid->type != NN_F64);
        for (size_t channel = 0; channel < channels; channel++) {
            size_t plane = point / points * channels + channel;
            nn_set_real(out, plane * points + point % points, blend(x, t, plane));
        }
    }
}

static ocr_status run(nn_call *call)
{
    const nn_tensor *x = call->in[0], *grid = call->in[1];
    settings s = {nn_attr_choice(call->node, "mode", modes) % MODES,
                  nn_attr_choice(call->node, "padding_mode", paddings),
                  nn_attr_int(call->node, "align_corners", 0) != 0};
    if (x->rank < 3 || grid->rank != x->rank || grid->dim[0] != x->dim[0] ||
        grid->dim[grid->rank - 1] != x->rank - 2 || !nn_span(x, 2, x->rank))
        return nn_invalid(call, "the grid does not fit the input");
    if (s.mode == CUBIC && x->rank != 4)
        return nn_refuse(call->node, call->err, "mode=cubic needs two spatial axes");
    nn_tensor out = *x;
    for (int i = 2; i < x->rank; i++)
        out.dim[i] = grid->dim[i - 1];
    NN_TRY(nn_output(call, 0, &out));
    if (x->rank != 4 || x->type != NN_F32 || grid->type != NN_F32 || s.mode != LINEAR ||
        s.padding != BORDER || s.align_corners) {
        sample_any(&s, x, grid, &out);
        return OCR_OK;
    }
    size_t points = nn_span(&out, 2, 4);
    for (size_t plane = 0; plane < nn_span(x, 0, 2); plane++)
        call->kernels->sample((const float *)x->data + plane * nn_span(x, 2, 4), (int)x->dim[3],
                              (int)x->dim[2],
                              (const float *)grid->data + plane / (size_t)x->dim[1] * 2 * points,
                              points, (float *)out.data + plane * points);
    return OCR_OK;
}

const nn_op nn_op_grid_sample = {.name = "GridSample",
                                 .attributes = "align_corners mode padding_mode",
                                 .required = 2,
                                 .inputs = 2,
                                 .check = check,
                                 .run = run};
