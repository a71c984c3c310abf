#include "model/description.h"

#include "base/utf8.h"
#include "base/util.h"
#include "model/alphabet.h"

#include <cJSON.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VERSION = 1 };

/* One JSON object being read. After the first failure every getter does nothing, so a part's fields
 * are listed one after the other and the status is looked at once. */
typedef struct {
    const cJSON *object;
    const char *path; /* of the object, as "detector." */
    const model_folder *folder;
    ocr_error *err; /* never NULL */
} section;

static OCR_PRINTF(3, 4) void refuse(const section *in, const char *key, const char *fmt, ...)
{
    if (in->err->code)
        return;
    char cause[160];
    va_list args;
    va_start(args, fmt);
    vsnprintf(cause, sizeof cause, fmt, args);
    va_end(args);
    ocr_set_error(in->err, OCR_ERR_CORRUPT, MODEL_DESCRIPTION ": %s%.40s %s", in->path, key, cause);
}

/* NULL when the field is absent or null, or after a failure. */
static const cJSON *field(const section *in, const char *key)
{
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(in->object, key);
    return in->err->code || cJSON_IsNull(item) ? NULL : item;
}

/* The position of `word` in a list such as "a, b, c", or -1. */
static int position_in(const char *list, const char *word)
{
    for (int position = 0; *list; position++) {
        size_t length = strcspn(list, ",");
        if (length == strlen(word) && memcmp(list, word, length) == 0)
            return position;
        list += length + strspn(list + length, ", ");
    }
    return -1;
}

/* A misspelt field is refused, since its default would silently take over. */
static section enter(const section *in, const char *key, const char *path, const char *fields)
{
    section inner = {field(in, key), path, in->folder, in->err};
    if (inner.object && !cJSON_IsObject(inner.object)) {
        refuse(in, key, "must be an object");
        return inner;
    }
    for (const cJSON *item = inner.object ? inner.object->child : NULL; item && !in->err->code;
         item = item->next) {
        if (position_in(fields, item->string) < 0)
            refuse(&inner, item->string, "is not a known field");
        else if (cJSON_GetObjectItemCaseSensitive(inner.object, item->string) != item)
            refuse(&inner, item->string, "is given twice");
    }
    return inner;
}

static bool in_range(const cJSON *item, double low, double high)
{
    return cJSON_IsNumber(item) && item->valuedouble >= low && item->valuedouble <= high;
}

static void get_float(const section *in, const char *key, double low, double high, float *out)
{
    const cJSON *item = field(in, key);
    if (in_range(item, low, high))
        *out = (float)item->valuedouble;
    else if (item)
        refuse(in, key, "must be a number from %g to %g", low, high);
}

static void get_int(const section *in, const char *key, int low, int high, int *out)
{
    const cJSON *item = field(in, key);
    if (in_range(item, low, high) && item->valuedouble == floor(item->valuedouble))
        *out = item->valueint;
    else if (item)
        refuse(in, key, "must be a whole number from %d to %d", low, high);
}

static int get_choice(const section *in, const char *key, const char *choices, int otherwise)
{
    const cJSON *item = field(in, key);
    int position = item && cJSON_IsString(item) ? position_in(choices, item->valuestring) : -1;
    if (item && position < 0)
        refuse(in, key, "must be one of: %s", choices);
    return position < 0 ? otherwise : position;
}

/* One number for all channels, or a list with one for each. */
static void get_per_channel(const section *in, const char *key, int channels, double low,
                            float out[3])
{
    const double high = 1000;
    const cJSON *item = field(in, key);
    bool list = cJSON_IsArray(item) && cJSON_GetArraySize(item) == channels;
    for (int i = 0; item && i < 3; i++) {
        const cJSON *value = list ? cJSON_GetArrayItem(item, i % channels) : item;
        if (in_range(value, low, high))
            out[i] = (float)value->valuedouble;
        else
            refuse(in, key, "must be a number from %g to %g, or a list of %d", low, high, channels);
    }
}

static void get_file(const section *in, const char *key, size_t limit, model_file *out)
{
    const cJSON *item = field(in, key);
    if (!item)
        return;
    const char *name = cJSON_GetStringValue(item);
    if (!name || !*name || *name == '/' || strncmp(name, "../", 3) == 0 || strstr(name, "/../"))
        refuse(in, key, "must name a file inside the folder");
    else
        model_folder_read(in->folder, name, limit, out, in->err);
}

static void require(const section *in, const char *key)
{
    if (!field(in, key))
        refuse(in, key, "is missing");
}

static void get_pixels(const section *part, const char *path, model_pixels *pixels)
{
    section in = enter(part, "pixels", path, "channels, mean, std, standardize");
    int channels = get_choice(&in, "channels", "grey, gray, rgb, bgr", 0);
    pixels->channels = channels < 2 ? 1 : 3;
    pixels->bgr = channels == 3;
    get_per_channel(&in, "mean", pixels->channels, -1000, pixels->mean);
    get_per_channel(&in, "std", pixels->channels, 0.001, pixels->std);
    const cJSON *standardize = field(&in, "standardize");
    if (standardize && !cJSON_IsBool(standardize))
        refuse(&in, "standardize", "must be true or false");
    pixels->standardize = cJSON_IsTrue(standardize);
}

static void get_detector(const section *root, model_detector *detector)
{
    section in =
        enter(root, "detector", "detector.", "file, pixels, map, threshold, box_threshold, grow");
    if (!in.object)
        return;
    require(&in, "file");
    require(&in, "map");
    *detector = model_default_detector(get_choice(&in, "map", "bands, regions, words", 0));
    get_pixels(&in, "detector.pixels.", &detector->pixels);
    if (detector->pixels.standardize)
        refuse(&in, "pixels.standardize", "is for recognisers only");
    get_float(&in, "threshold", 0, 1, &detector->threshold);
    get_float(&in, "box_threshold", 0, 1, &detector->box_threshold);
    get_float(&in, "grow", 0, 16, &detector->grow);
    get_file(&in, "file", MODEL_MAX_NETWORK_BYTES, &detector->file);
}

static void get_alphabet(const section *in, model_recognizer *recognizer)
{
    const cJSON *alphabet = field(in, "alphabet");
    model_file lines = {0};
    if (alphabet && field(in, "alphabet_file"))
        refuse(in, "alphabet", "and alphabet_file exclude each other");
    get_file(in, "alphabet_file", MODEL_MAX_TEXT_BYTES, &lines);
    if (in->err->code)
        return;
    if (lines.bytes) {
        model_alphabet_add_lines(recognizer, lines.bytes, lines.size, in->err);
    } else if (alphabet && cJSON_IsString(alphabet)) {
        model_alphabet_add_characters(recognizer, alphabet->valuestring, in->err);
    } else if (alphabet && cJSON_IsArray(alphabet)) {
        for (const cJSON *item = alphabet->child; item && !in->err->code; item = item->next) {
            if (!cJSON_IsString(item))
                refuse(in, "alphabet", "must hold only strings");
            else if (item != alphabet->child || *item->valuestring) /* "" first is the blank */
                model_alphabet_add(recognizer, item->valuestring, strlen(item->valuestring),
                                   in->err);
        }
    }
    if ((alphabet || lines.bytes) && recognizer->classes == 0)
        refuse(in, "alphabet", "must be a string or a list of strings, and not empty");
}

/* The first member of an object whose values are strings that are not empty. */
static const cJSON *get_strings(const section *in, const char *key)
{
    const cJSON *object = field(in, key), *item;
    bool valid = !object || cJSON_IsObject(object);
    cJSON_ArrayForEach(item, object) valid &= cJSON_IsString(item) && *item->valuestring;
    if (!valid)
        refuse(in, key, "must be an object of strings");
    return object && valid ? object->child : NULL;
}

static void get_twins(const section *in, model_recognizer *recognizer)
{
    for (const cJSON *item = get_strings(in, "twins"); item; item = item->next) {
        const char *shared = item->string, *twins = item->valuestring;
        if (ocr_utf8_length(shared) != 1 ||
            recognizer->twin_count + ocr_utf8_length(twins) > MODEL_MAX_TWINS) {
            refuse(in, "twins", "must give single characters at most %d twins in all",
                   MODEL_MAX_TWINS);
            return;
        }
        for (uint32_t c = ocr_utf8_next(&shared); *twins;)
            recognizer->twins[recognizer->twin_count++] = (model_twin){c, ocr_utf8_next(&twins)};
    }
}

static void get_markers(const section *in, model_recognizer *recognizer)
{
    for (const cJSON *item = get_strings(in, "markers"); item; item = item->next) {
        const char *text = item->valuestring;
        model_marker *marker = &recognizer->markers[recognizer->marker_count];
        if (strlen(item->string) != sizeof marker->script - 1 || ocr_utf8_length(text) != 1 ||
            recognizer->marker_count++ == MODEL_MAX_MARKERS) {
            refuse(in, "markers", "must give at most %d scripts, such as Hani, one character each",
                   MODEL_MAX_MARKERS);
            return;
        }
        marker->character = ocr_utf8_next(&text);
        memcpy(marker->script, item->string, sizeof marker->script);
    }
}

static void get_language(const section *in, model_file *table)
{
    get_file(in, "language", MODEL_MAX_NETWORK_BYTES, table);
    if (!table->bytes)
        return;
    if (table->size < MODEL_NGRAM_HEADER + 4 * MODEL_NGRAM_PROBES ||
        memcmp(table->bytes, "ngrams", sizeof "ngrams") != 0 || model_ngram_version(*table) == 0)
        refuse(in, "language", "must name a table of n-grams from the trainer");
    else if (model_ngram_version(*table) > MODEL_NGRAM_VERSIONS)
        refuse(in, "language", "names a table of n-grams that needs a newer ocr");
}

static void get_recognizer(const section *root, model_recognizer *recognizer)
{
    require(root, "recognizer");
    section in = enter(root, "recognizer", "recognizer.",
                       "file, careful, pixels, height, margin, stretch, min_width, padding, "
                       "scores, axes, alphabet, alphabet_file, min_confidence, doubt, twins, "
                       "markers, latin, latin_classes, swift, language");
    require(&in, "file");
    *recognizer = model_default_recognizer();
    get_pixels(&in, "recognizer.pixels.", &recognizer->pixels);
    get_int(&in, "height", 8, 256, &recognizer->height);
    get_float(&in, "margin", 0.5, 4, &recognizer->margin);
    get_float(&in, "stretch", 0.25, 4, &recognizer->stretch);
    get_int(&in, "min_width", 0, 4096, &recognizer->min_width);
    get_float(&in, "padding", -1000, 1000, &recognizer->padding);
    recognizer->scores = get_choice(&in, "scores", "logits, log-softmax, softmax", MODEL_LOGITS);
    recognizer->time_major = get_choice(&in, "axes", "NTC, TNC", 0) == 1;
    get_float(&in, "min_confidence", 0, 1, &recognizer->min_confidence);
    get_float(&in, "doubt", 0, 1, &recognizer->doubt);
    get_alphabet(&in, recognizer);
    get_twins(&in, recognizer);
    get_markers(&in, recognizer);
    get_file(&in, "file", MODEL_MAX_NETWORK_BYTES, &recognizer->file);
    get_file(&in, "careful", MODEL_MAX_NETWORK_BYTES, &recognizer->careful);
    get_file(&in, "latin", MODEL_MAX_NETWORK_BYTES, &recognizer->latin);
    get_file(&in, "swift", MODEL_MAX_NETWORK_BYTES, &recognizer->swift);
    if (recognizer->latin.bytes || recognizer->swift.bytes)
        require(&in, "latin_classes");
    get_int(&in, "latin_classes", 2, (int)recognizer->classes, &recognizer->latin_classes);
    get_language(&in, &recognizer->language);
}

static void get_model(const section *root, ocr_model *model)
{
    int version = VERSION;
    require(root, "version");
    get_int(root, "version", 1, 1000000, &version);
    if (version > VERSION)
        ocr_set_error(root->err, OCR_ERR_UNSUPPORTED,
                      MODEL_DESCRIPTION " is of version %d; this program reads version %d", version,
                      VERSION);
    const cJSON *name = field(root, "name");
    if (name && !cJSON_IsString(name))
        refuse(root, "name", "must be a string");
    else if (name)
        model->name = strdup(name->valuestring);
    get_detector(root, &model->detector);
    get_recognizer(root, &model->recognizer);
}

static ocr_status refuse_syntax(model_file text, const char *where, ocr_error *err)
{
    if (memchr(text.bytes, 0, OCR_MIN(text.size, 4)))
        return ocr_fail(err, OCR_ERR_CORRUPT, MODEL_DESCRIPTION " must be saved as UTF-8");
    int line = 1;
    for (const char *at = text.bytes; where && at < where; at++)
        line += *at == '\n';
    return ocr_fail(err, OCR_ERR_CORRUPT, MODEL_DESCRIPTION ": line %d is not valid JSON", line);
}

ocr_status model_describe(ocr_model *model, const model_folder *folder, model_file text,
                          ocr_error *err)
{
    const char *end = NULL;
    cJSON *json = cJSON_ParseWithLengthOpts(text.bytes, text.size, &end, false);
    if (!json)
        return refuse_syntax(text, end, err);
    ocr_error error = {0};
    if (cJSON_IsObject(json))
        get_model(&(section){json, "", folder, &error}, model);
    else
        ocr_set_error(&error, OCR_ERR_CORRUPT, MODEL_DESCRIPTION " must hold an object");
    cJSON_Delete(json);
    if (err && error.code)
        *err = error;
    return error.code;
}

static const model_pixels plain_grey = {.channels = 1, .std = {1, 1, 1}};

model_detector model_default_detector(model_map map)
{
    static const model_detector defaults[] = {
        [MODEL_BANDS] = {.threshold = 0.5f, .box_threshold = 0.5f},
        [MODEL_REGIONS] = {.threshold = 0.3f, .box_threshold = 0.5f, .grow = 1.6f},
        [MODEL_WORDS] = {.threshold = 0.2f, .grow = 3},
    };
    model_detector detector = defaults[map];
    detector.map = map;
    detector.pixels = plain_grey;
    return detector;
}

model_recognizer model_default_recognizer(void)
{
    return (model_recognizer){
        .pixels = plain_grey, .height = 64, .margin = 1.2f, .stretch = 1, .min_confidence = 0.5f};
}
