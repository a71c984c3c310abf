/* Takes the place of src/model/catalog.c in a test binary, with pins of files that a test can
 * serve: two short texts, and the networks in the rapidocr package. */
#include "model/catalog.h"

#include "base/util.h"

static const catalog_repository networks = {
    "publisher/networks",
    "r1",
    ".",
    {{"PP-OCRv6_det_small.onnx", 9929594,
      "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f"},
     {"PP-OCRv6_rec_small.onnx", 21234383,
      "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884"}}};

static const catalog_repository notes = {
    "publisher/notes",
    "r2",
    "notes",
    {{"one.txt", 3, "7692c3ad3540bb803c020b3aee66cd8887123234ea0c6e7143c0add73ff431ed"},
     {"two.txt", 3, "3fc4ccfe745870e2c0d99f71f30ff0656c8dedd41cc1d7d3d376b0dbe685e2f3"}}};

const catalog_model catalog_models[] = {
    {"whole", "Latin", "Apache-2.0", {&networks, &notes}},
    {"notes", "none", "MIT", {&notes}},
};

const size_t catalog_model_count = OCR_COUNT(catalog_models);
