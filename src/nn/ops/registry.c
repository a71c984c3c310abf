#include "nn/ops/ops.h"

#include <string.h>

const nn_op *nn_op_find(const char *name)
{
#define ADDRESS(name) &nn_op_##name,
    static const nn_op *const ops[] = {NN_EACH_OP(ADDRESS)};
    for (size_t i = 0; i < OCR_COUNT(ops); i++)
        if (ops[i]->name[0] == name[0] && strcmp(ops[i]->name, name) == 0)
            return ops[i];
    return NULL;
}
