/* The geometry of a sliding window, for convolutions and pools over tensors with channels last. */
#ifndef OCR_NN_OPS_WINDOW_H
#define OCR_NN_OPS_WINDOW_H

#include "nn/op.h"

/* Always three spatial axes: a tensor with fewer has size 1 in the first ones. */
enum { NN_DEPTH, NN_HEIGHT, NN_WIDTH, NN_SPATIAL };

typedef struct {
    int64_t in, out, kernel, stride, dilation, before, after;
} nn_extent;

typedef struct {
    int rank; /* the spatial axes that the tensor has */
    size_t batch, channels;
    nn_extent axis[NN_SPATIAL];
} nn_window;

typedef enum { NN_PAD_GIVEN, NN_PAD_VALID, NN_PAD_SAME_UPPER, NN_PAD_SAME_LOWER } nn_auto_pad;
nn_auto_pad nn_auto_pad_of(const nn_node *node);

ocr_status nn_check_window(nn_node *node, ocr_error *err);

/* Reads input 0 and the attributes; leaves `out` and automatic padding open. The kernel's size is
 * that of `weights`, or else the attribute. */
ocr_status nn_window_read(const nn_call *call, const nn_tensor *weights, nn_window *window);
/* The same, and settles both, for a window that slides over the input. */
ocr_status nn_window_slide(const nn_call *call, const nn_tensor *weights, nn_window *window);

/* A list attribute's value for one of the three axes. */
int64_t nn_window_attr(const nn_node *node, const char *name, const nn_window *window, int axis,
                       int64_t fallback);

/* The output's shape, with the channels last. */
nn_tensor nn_window_output(const nn_window *window, nn_type type, size_t channels);

/* How many input pixels `count` neighbouring outputs read. */
static inline int64_t nn_reach(const nn_extent *e, int64_t count)
{
    return (count - 1) * e->stride + (e->kernel - 1) * e->dilation + 1;
}

/* Copies a box of one image of input 0, with `filler` bytes where it lies outside. */
void nn_window_copy(const nn_window *window, const void *image, size_t pixel_size,
                    const int64_t first[NN_SPATIAL], const int64_t size[NN_SPATIAL], int filler,
                    void *out);

/* True also where the attribute is absent. */
bool nn_list_is_all(const nn_node *node, const char *name, int64_t value);

#endif
