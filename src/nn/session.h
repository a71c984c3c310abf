/* A look inside a run, for benchmarks. */
#ifndef OCR_NN_SESSION_H
#define OCR_NN_SESSION_H

#include "nn/op.h"

/* Called before each node runs with `done` false, and after it with `done` true. */
typedef void (*nn_observer)(void *context, const nn_call *call, bool done);
void nn_session_observe(nn_session *session, nn_observer observer, void *context);

#endif
