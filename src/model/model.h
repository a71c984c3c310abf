/* What a model folder says: its networks, their inputs and outputs, and the alphabet. The built-in
 * models are such a folder, embedded in the binary. */
#ifndef OCR_MODEL_MODEL_H
#define OCR_MODEL_MODEL_H

#include "base/error.h"
#include "nn/nn.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const void *bytes; /* the ONNX file; NULL for an optional network that is absent */
    size_t size;
} model_file;

/* How pixels become a float tensor [1, channels, height, width]. */
typedef struct {
    int channels; /* 1 or 3 */
    bool bgr;
    bool standardize;      /* each line to mean 0 and deviation 1, in place of mean and std */
    float mean[3], std[3]; /* (value / 255 - mean) / std, in the tensor's channel order */
} model_pixels;

/* One channel of that tensor, as a weighted sum of red, green and blue from 0 to 255. */
typedef struct {
    float weights[3], bias;
} model_channel;

model_channel model_channel_of(const model_pixels *pixels, int channel);

typedef enum {
    MODEL_BANDS,   /* ours: middle band, height and direction of each line */
    MODEL_REGIONS, /* PP-OCR: probability of a shrunk line */
    MODEL_WORDS,   /* ocrs: probability of a word */
} model_map;

typedef struct {
    model_file file;
    model_pixels pixels;
    model_map map;
    float threshold;     /* the probability from which a pixel is text */
    float box_threshold; /* the mean probability from which a line is kept */
    float grow;          /* regions: times area / perimeter; words: pixels */
    int width, height;   /* of the input, where the network takes only one size; otherwise 0 */
} model_detector;

typedef enum { MODEL_LOGITS, MODEL_LOG_SOFTMAX, MODEL_SOFTMAX } model_scores;

/* A table of n-grams is a header that ends in its version, and slots of four bytes. A search goes
 * through so many of them. */
enum { MODEL_NGRAM_HEADER = 8, MODEL_NGRAM_VERSIONS = 2, MODEL_NGRAM_PROBES = 16 };

static inline int model_ngram_version(model_file table)
{
    return ((const uint8_t *)table.bytes)[MODEL_NGRAM_HEADER - 1];
}

enum { MODEL_MAX_TWINS = 128, MODEL_MAX_MARKERS = 32 };

/* A letter of another script that has no class, since fonts draw it as they do `shared`. */
typedef struct {
    uint32_t shared, twin;
} model_twin;

/* A class that stands for a whole word in a script that the model does not read. */
typedef struct {
    uint32_t character;
    char script[5]; /* ISO 15924 */
} model_marker;

typedef struct {
    model_file file;
    model_file careful; /* a larger network with the same interface, for doubted words */
    /* A network for the first classes alone, which has a say in the doubted words of lines that
     * need no others. */
    model_file latin;
    int latin_classes;
    /* A smaller network that reads clean pages first. It has the Latin classes, and one more that
     * stands for all others. */
    model_file swift;
    model_file language; /* optional: character n-grams, which have a say in doubted words */
    model_pixels pixels;
    int height;    /* of the input */
    float margin;  /* the input's height over the line's */
    float stretch; /* horizontal over vertical scale */
    int min_width; /* narrower inputs are padded on the right */
    float padding; /* the tensor's value there */
    model_scores scores;
    bool time_major; /* [steps, N, classes], not [N, steps, classes] */
    char **alphabet; /* the text of each class; class 0, the CTC blank, is "" */
    size_t classes;
    float min_confidence; /* the default for --min-confidence */
    float doubt;          /* a word with a character below this is read again */
    model_twin twins[MODEL_MAX_TWINS];
    model_marker markers[MODEL_MAX_MARKERS];
    size_t twin_count, marker_count;
} model_recognizer;

/* The first character of a class's text; 0 for the blank. */
uint32_t model_character_of(const model_recognizer *recognizer, size_t class);
/* The script that a character is the marker of, or NULL. */
const char *model_marked_script(const model_recognizer *recognizer, uint32_t character);

typedef struct model_mapping model_mapping;

typedef struct {
    char *name;
    model_detector detector;
    model_recognizer recognizer;
    model_mapping *mappings; /* the files that are held in memory */
} ocr_model;

/* Opens the folder at `path`, or the built-in models for NULL. */
ocr_status model_open(ocr_model **out, const char *path, ocr_error *err);
void model_close(ocr_model *model); /* accepts NULL */

/* Each checks an opened network against the description, and fills in what only the network knows:
 * a fixed input size, an alphabet in its metadata. Call them before using those fields. */
ocr_status model_validate_detector(model_detector *detector, const nn_model *network,
                                   ocr_error *err);
ocr_status model_validate_recognizer(model_recognizer *recognizer, const nn_model *network,
                                     ocr_error *err);

#endif
