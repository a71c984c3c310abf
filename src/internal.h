/* The one header that cli/ includes. A program opens a reader on a pool, runs a batch of inputs
 * through it, and gives each result to a writer. */
#ifndef OCR_INTERNAL_H
#define OCR_INTERNAL_H

#include "base/pool.h"
#include "base/utf8.h"
#include "base/util.h"
#include "base/version.h"
#include "input/sniff.h"
#include "model/cache.h"
#include "output/output.h"
#include "output/parts.h"
#include "pipeline/batch.h"
#include "pipeline/ranges.h"
#include "pipeline/reader.h"

#endif
