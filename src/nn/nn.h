/* An ONNX inference engine for the CPU. It knows nothing of OCR. */
#ifndef OCR_NN_NN_H
#define OCR_NN_NN_H

#include "base/error.h"
#include "base/pool.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The kernels for one instruction set. */
typedef struct nn_kernels nn_kernels;

/* The best kernels that this processor runs, up to `cap`: NULL, "portable", "avx2", "avxvnni",
 * "avx512", "vnni" or "neon". NULL for another name. */
const nn_kernels *nn_kernels_select(const char *cap);
const char *nn_kernels_name(const nn_kernels *kernels);

enum { NN_MAX_RANK = 8 };

/* The values are ONNX's. */
typedef enum {
    NN_F32 = 1,
    NN_U8 = 2,
    NN_I8 = 3,
    NN_U16 = 4,
    NN_I16 = 5,
    NN_I32 = 6,
    NN_I64 = 7,
    NN_BOOL = 9,
    NN_F16 = 10,
    NN_F64 = 11,
    NN_U32 = 12,
    NN_U64 = 13,
} nn_type;

/* Dense and row-major, in the axis order that the graph declares. */
typedef struct {
    nn_type type;
    int rank;
    int64_t dim[NN_MAX_RANK];
    void *data;
} nn_tensor;

typedef struct nn_model nn_model;     /* threads may share it */
typedef struct nn_session nn_session; /* the memory of a run; one thread at a time */

typedef enum {
    NN_EXACT,
    /* Where it is faster, large float matrices multiply in 16-bit integers. Each result is then off
     * by a few ten-thousandths of the usual size of its layer's. */
    NN_ROUNDED,
} nn_precision;

/* `bytes` must outlive the model. */
ocr_status nn_model_open(nn_model **out, const void *bytes, size_t size, const nn_kernels *kernels,
                         nn_precision precision, ocr_error *err);
void nn_model_close(nn_model *model); /* accepts NULL */

size_t nn_model_input_count(const nn_model *model);
size_t nn_model_output_count(const nn_model *model);
/* The declared type and shape, with -1 for a free dimension and no data. */
nn_tensor nn_model_input(const nn_model *model, size_t index);
nn_tensor nn_model_output(const nn_model *model, size_t index);
/* Whether the one input is an image that the graph rounds to bytes at once. A run may then give it
 * as those bytes instead, uint8 [N, height, width, channels], where real = (byte - zero) * scale.
 */
bool nn_model_takes_pixels(const nn_model *model, float *scale, int *zero);
/* Rounds `count` values to such bytes. */
void nn_model_round_pixels(const nn_model *model, const float *in, uint8_t *out, size_t count);
/* A metadata_props value, not terminated, or NULL. */
const char *nn_model_metadata(const nn_model *model, const char *key, size_t *length);

nn_session *nn_session_new(const nn_model *model); /* NULL without memory */
void nn_session_free(nn_session *session);         /* accepts NULL */
/* Later runs are of this model, in the memory that the session already has. */
void nn_session_switch(nn_session *session, const nn_model *model);

/* Shapes may differ from run to run. The outputs live in the session until its next run. Large
 * operators are split over `pool`, which may be NULL; the result does not depend on it. */
ocr_status nn_run(nn_session *session, ocr_pool *pool, const nn_tensor *inputs, nn_tensor *outputs,
                  ocr_error *err);

/* `count` independent runs, each with its own shapes, whose recurrent steps are computed together.
 * inputs and outputs hold one run's tensors after the other. Each result equals nn_run's, bit for
 * bit. */
ocr_status nn_run_many(nn_session *session, ocr_pool *pool, size_t count, const nn_tensor *inputs,
                       nn_tensor *outputs, ocr_error *err);

/* A grid of straight columns: where each begins, in pixels from the centre of the plane's first,
 * and its step from row to row. */
enum { NN_MAX_COLUMNS = 96 };
typedef struct {
    float x[NN_MAX_COLUMNS], y[NN_MAX_COLUMNS], dx[NN_MAX_COLUMNS], dy[NN_MAX_COLUMNS];
    size_t count, rows;
} nn_columns;

/* The GridSample operator on such a grid, linear and with border padding. The plane is at least two
 * pixels wide, and the rows of `out` are `stride` floats apart. */
void nn_grid_sample_columns(const nn_kernels *kernels, const float *plane, int width, int height,
                            const nn_columns *grid, float *out, size_t stride);

/* The NonMaxSuppression operator's core. Takes the candidates by falling score, the lower index
 * first on a tie, and drops one whose overlap with a kept one is above `threshold`. Writes at most
 * `limit` indices to `kept` and their number to `kept_count`. False without memory. */
typedef float (*nn_overlap)(const void *context, size_t kept, size_t candidate);
bool nn_suppress(const float *scores, size_t count, nn_overlap overlap, const void *context,
                 float threshold, size_t limit, size_t *kept, size_t *kept_count);

#endif
