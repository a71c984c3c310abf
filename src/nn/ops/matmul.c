/* MatMul and Gemm. */
#include "nn/ops/matrix.h"
#include "nn/ops/ops.h"
#include "nn/ops/walk.h"

enum { TASK_ROWS = 120, TASK_PANELS = 16 };

typedef struct {
    nn_tensor batch; /* the axes of B before its last two */
    size_t depth, columns;
    bool is_vector;
    nn_matrix *matrix; /* one for each place in the batch */
} operand;

typedef struct {
    const nn_kernels *kernels;
    nn_product product;
    size_t out_size, row_tasks;
} plan;

static ocr_status pack(nn_call *call)
{
    const nn_tensor *b = call->in[1];
    const nn_fused *fused = &call->node->fused;
    NN_TRY(nn_expect_type(call, 1, fused->weight_scale[0] ? NN_I8 : NN_F32));
    if (b->rank < 1 || (call->node->op == &nn_op_gemm && b->rank != 2))
        return nn_invalid(call, "B has %d axes", b->rank);
    operand *packed = nn_lasting(call, 1, sizeof *packed);
    if (!packed)
        return ocr_no_memory(call->err);
    bool turned = nn_attr_int(call->node, "transB", 0) != 0, is_vector = b->rank == 1;
    size_t height = (size_t)b->dim[is_vector ? 0 : b->rank - 2];
    size_t width = is_vector ? 1 : (size_t)b->dim[b->rank - 1];
    *packed = (operand){*b, turned ? width : height, turned ? height : width, is_vector, NULL};
    packed->batch.rank = OCR_MAX(b->rank - 2, 0);
    size_t count = nn_count(&packed->batch), bytes = height * width * nn_type_size(b->type);
    if (!(packed->matrix = nn_lasting(call, count, sizeof(nn_matrix))))
        return ocr_no_memory(call->err);
    for (size_t i = 0; i < count; i++) {
        nn_weights weights = nn_weights_of(fused, (const char *)b->data + i * bytes, 0);
        weights.may_round = call->may_round;
        weights.columns = packed->columns;
        weights.channels = packed->depth;
        weights.column_stride = turned ? width : 1;
        weights.channel_stride = turned ? 1 : width;
        NN_TRY(nn_pack_matrix(call, &weights, &packed->matrix[i]));
    }
    call->packed = packed;
    return OCR_OK;
}

/* A block of rows times a few panels. */
static void multiply_block(const void *context, size_t index, void *scratch)
{
    (void)scratch;
    const plan *p = context;
    nn_product part = p->product;
    nn_matrix b = *part.b;
    size_t row = index % p->row_tasks * TASK_ROWS;
    size_t column = index / p->row_tasks * TASK_PANELS * b.panel;
    b.columns = OCR_MIN(b.columns - column, TASK_PANELS * b.panel);
    b.data = (char *)b.data + column * b.length * nn_number_size(b.kind);
    b.bias += column;
    b.scale = b.scale ? b.scale + column : NULL;
    if (b.kind == NN_BYTES) {
        b.start += column;
        b.centres = b.centres ? (char *)b.centres + nn_centres_size(&b, column) : NULL;
    }
    part.b = &b;
    part.rows = OCR_MIN(part.rows - row, TASK_ROWS);
    part.a = (const char *)part.a + row * part.a_stride;
    part.out = (char *)part.out + (row * part.out_stride + column) * p->out_size;
    nn_multiply(p->kernels, &part);
}

static ocr_status multiply(nn_call *call, const void *a, size_t rows, const nn_matrix *b, void *out)
{
    plan p = {call->kernels, nn_product_of(&call->node->fused), sizeof(float),
              nn_ceil_div(rows, TASK_ROWS)};
    p.out_size = p.product.to_bytes ? 1 : sizeof(float);
    p.product.a = a;
    p.product.rows = rows;
    p.product.a_stride = b->length * (b->kind == NN_BYTES ? 1 : sizeof(float));
    p.product.b = b;
    p.product.out = out;
    p.product.out_stride = b->columns;
    return nn_parallel(call, p.row_tasks * nn_ceil_div(b->columns, TASK_PANELS * b->panel),
                       rows * b->length * b->columns, 0, multiply_block, &p);
}

static ocr_status multiply_batches(nn_call *call, const nn_tensor *a_batch, const nn_tensor *batch,
                                   size_t rows)
{
    const operand *b = call->packed;
    const nn_tensor *a = call->in[0], *out = &call->out[0].tensor;
    if (nn_count(&b->batch) == 1)
        return multiply(call, a->data, nn_count(batch) * rows, b->matrix, out->data);
    nn_walk walk = nn_walk_over(batch);
    nn_walk_broadcast(&walk, 0, a_batch);
    nn_walk_broadcast(&walk, 1, &b->batch);
    walk.dim[walk.rank++] = 1; /* each matrix is a row of the walk */
    for (size_t i = 0; i < nn_count(batch); i++, nn_walk_next(&walk))
        NN_TRY(multiply(call, (const float *)a->data + (size_t)walk.at[0] * rows * b->depth, rows,
                        &b->matrix[walk.at[1]], (float *)out->data + i * rows * b->columns));
    return OCR_OK;
}

static ocr_status run_matmul(nn_call *call)
{
    const operand *b = call->packed;
    const nn_fused *fused = &call->node->fused;
    const nn_tensor *a = call->in[0];
    NN_TRY(nn_expect_type(call, 0, fused->input.scale != 0 ? NN_U8 : NN_F32));
    nn_tensor a_batch = *a;
    a_batch.rank = OCR_MAX(a->rank - 2, 0);
    nn_tensor batch = a_batch;
    if (a->rank < 1 || (size_t)a->dim[a->rank - 1] != b->depth ||
        !nn_broadcast_shape(&batch, &b->batch))
        return nn_invalid(call, "the shapes of A and B do not fit");
    size_t rows = a->rank > 1 ? (size_t)a->dim[a->rank - 2] : 1;
    nn_tensor out = batch;
    out.type = fused->output.scale != 0 ? NN_U8 : NN_F32;
    if (a->rank > 1)
        out.dim[out.rank++] = (int64_t)rows;
    if (!b->is_vector)
        out.dim[out.rank++] = (int64_t)b->columns;
    NN_TRY(nn_output(call, 0, &out));
    return nn_count(&out) ? multiply_batches(call, &a_batch, &batch, rows) : OCR_OK;
}

/* out = alpha * out + beta * C */
static ocr_status finish_gemm(nn_call *call, const nn_tensor *out)
{
    const nn_kernels *k = call->kernels;
    float alpha = nn_attr_float(call->node, "alpha", 1),
          beta = nn_attr_float(call->node, "beta", 1);
    size_t count = nn_count(out);
    k->arithmetic(NN_MUL, out->data, 1, &alpha, 0, out->data, count);
    if (!call->in[2])
        return OCR_OK;
    nn_tensor c = *out;
    if (!nn_broadcast_shape(&c, call->in[2]) || !nn_same_shape(&c, out))
        return nn_invalid(call, "the shape of C does not fit");
    if (!(c.data = nn_temporary(call, count, sizeof(float))))
        return ocr_no_memory(call->err);
    nn_copy_broadcast(k, call->in[2], &c);
    k->arithmetic(NN_MUL, c.data, 1, &beta, 0, c.data, count);
    k->arithmetic(NN_ADD, out->data, 1, c.data, 1, out->data, count);
    return OCR_OK;
}

static ocr_status run_gemm(nn_call *call)
{
    const operand *b = call->packed;
    nn_tensor a = *call->in[0];
    NN_TRY(nn_expect_type(call, 0, NN_F32));
    NN_TRY(nn_expect_type(call, 2, NN_F32));
    if (a.rank == 2 && nn_attr_int(call->node, "transA", 0)) {
        nn_walk walk = nn_walk_permuted(call->in[0], &(nn_order){2, {1, 0}}, &a);
        if (!(a.data = nn_temporary(call, nn_count(&a), sizeof(float))))
            return ocr_no_memory(call->err);
        nn_copy_walk(call->kernels, walk, call->in[0]->data, &a);
    }
    if (a.rank != 2 || (size_t)a.dim[1] != b->depth)
        return nn_invalid(call, "the shapes of A and B do not fit");
    nn_tensor out = {NN_F32, 2, {a.dim[0], (int64_t)b->columns}, NULL};
    NN_TRY(nn_output(call, 0, &out));
    NN_TRY(multiply(call, a.data, (size_t)a.dim[0], b->matrix, out.data));
    return finish_gemm(call, &out);
}

const nn_op nn_op_matmul = {.name = "MatMul",
                            .required = 2,
                            .inputs = 2,
                            .weights = 1 << 1,
                            .pack = pack,
                            .run = run_matmul};

const nn_op nn_op_gemm = {.name = "Gemm",
                          .attributes = "alpha beta broadcast transA transB",
                          .required = 2,
                          .inputs = 3,
                          .weights = 1 << 1,
                          .pack = pack,
                          .run = run_gemm};
