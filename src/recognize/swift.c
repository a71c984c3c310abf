#include "recognize/swift.h"

#include "base/util.h"
#include "recognize/retry.h"

/* Columns of crops. Fewer than three lines of a book do not repay the packing of its weights. */
enum { MIN_PAGE = 2500, TRIAL_COLUMNS = 1500, MIN_TRIAL_LINES = 4 };
/* A word with a glyph below this will probably be read again. */
static const float DOUBTED = 0.9f;
/* The share of such words from which the main network reads a page. On pages of held-back lines a
 * lower one gains no accuracy. */
static const float MAX_DOUBTED_SHARE = 0.65f;
/* The probability of a character that it has no class for, from which a line is handed on. It is
 * low, since no vote on the word could bring that character back. */
static const float MAX_OTHER = 0.02f;
/* A shorter text has no word to tell a cross from an X, or a tick from a V. */
enum { MIN_GLYPHS = 3, MIN_COLUMNS = 64 /* which a crop of so many needs */ };

/* Giving up on a line is left to the main network, since it may lose text. */
static bool is_beyond(const recognize_reading *reading)
{
    return reading->count < MIN_GLYPHS || reading->other > MAX_OTHER ||
           recognize_is_hopeless(reading);
}

static float doubted_share(const model_recognizer *model, const recognize_reading *reading)
{
    if (is_beyond(reading))
        return 1;
    int columns = 0;
    recognize_span span;
    for (size_t from = 0; recognize_next_doubt(model, reading, DOUBTED, from, &span);
         from = span.end + 1)
        columns += span.right - span.left;
    return (float)columns / (float)reading->crop.width;
}

ocr_status swift_read(const recognizer *r, const ocr_image *image, recognize_reading *readings,
                      size_t count, ocr_error *err)
{
    ocr_status status = recognize_pass_read(
        &(recognize_pass){r, image, &r->networks->swift, .min_width = MIN_COLUMNS}, readings, count,
        true, err);
    for (size_t i = 0; i < count && status == OCR_OK; i++)
        if (is_beyond(&readings[i]))
            recognize_reading_clear(&readings[i]);
    return status;
}

ocr_status swift_try(const recognizer *r, const ocr_image *image, recognize_reading *readings,
                     size_t count, bool *suits, ocr_error *err)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += (size_t)readings[i].crop.width;
    *suits = false;
    if (!r->model->swift.bytes || r->model->doubt == 0 || r->best || r->classes || total < MIN_PAGE)
        return OCR_OK;

    /* From all over the page, since its first lines are headings. */
    size_t wanted =
        OCR_CLAMP(count * TRIAL_COLUMNS / total, OCR_MIN(count, MIN_TRIAL_LINES), GROUP_LINES);
    recognize_reading tried[GROUP_LINES], *owners[GROUP_LINES];
    for (size_t i = 0; i < wanted; i++)
        tried[i] = *(owners[i] = &readings[(2 * i + 1) * count / (2 * wanted)]);
    ocr_status status = recognize_pass_read(
        &(recognize_pass){r, image, .network = &r->networks->swift}, tried, wanted, true, err);
    float doubted = 0, columns = 0;
    for (size_t i = 0; i < wanted && status == OCR_OK; i++) {
        columns += (float)tried[i].crop.width;
        doubted += (float)tried[i].crop.width * doubted_share(r->model, &tried[i]);
    }
    *suits = doubted < MAX_DOUBTED_SHARE * columns;
    for (size_t i = 0; i < wanted; i++) {
        if (*suits)
            *owners[i] = tried[i];
        else
            recognize_reading_clear(&tried[i]);
    }
    return status;
}
