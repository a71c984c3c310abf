#include "recognize/revise.h"

#include "base/util.h"
#include "recognize/pass.h"
#include "recognize/rescore.h"

#include <stdlib.h>

/* The first variant confirms most doubted spans, and only the others get the further ones. */
static const crop_variant VARIANTS[] = {{1.12f, 0.92f}, {0.95f, 1.08f}, {1.3f, 1}}, PLAIN = {1, 1};
enum { FURTHER_VARIANTS = OCR_COUNT(VARIANTS) - 1, GROUP_SPANS = GROUP_LINES / FURTHER_VARIANTS };

/* For the best reading without a large network: a word below this has a few errors in a thousand.
 */
static const float BEST_DOUBT = 0.995f;
/* A class beyond the Latin network's is believed from this probability; below it, and alone in its
 * line, it is mostly a smudge. */
static const float MIN_OTHER_PROBABILITY = 0.5f;

/* Doubted spans that wait to be read again. They are settled from the last to the first, since a
 * new reading moves the glyphs to its right. */
typedef struct {
    recognize_pass reader; /* not begun */
    recognize_reading *owners[GROUP_SPANS];
    recognize_span spans[GROUP_SPANS];
    size_t count;
} doubts;

static recognize_reading variant_of(const doubts *d, size_t i, crop_variant variant)
{
    return (recognize_reading){
        .crop = crop_variant_of(d->reader.r->model, d->owners[i], &d->spans[i], variant)};
}

/* Judges each span by its `first` variant, and by further ones where that reads another text. */
static ocr_status judge(const doubts *d, const recognize_reading *first,
                        const recognize_scores *first_scores, ocr_error *err)
{
    recognize_reading further[GROUP_LINES];
    size_t starts[GROUP_SPANS + 1] = {0}, count = 0;
    for (size_t i = 0; i < d->count; starts[++i] = count)
        if (!recognize_confirms(d->owners[i], &d->spans[i], &first[i]))
            for (size_t k = 1; k <= FURTHER_VARIANTS; k++)
                further[count++] = variant_of(d, i, VARIANTS[k]);
    recognize_pass p = d->reader;
    ocr_status status = count ? recognize_pass_read(&p, further, count, false, err) : OCR_OK;
    for (size_t i = d->count; status == OCR_OK && i-- > 0;) {
        recognize_reading again[OCR_COUNT(VARIANTS)] = {first[i]};
        recognize_scores scores[OCR_COUNT(VARIANTS)] = {first_scores[i]};
        size_t variants = 1;
        for (size_t k = starts[i]; k < starts[i + 1]; k++, variants++) {
            again[variants] = further[k];
            scores[variants] = p.scores[k];
        }
        if (!recognize_judge(d->owners[i], &d->spans[i], again, scores, variants))
            status = ocr_no_memory(err);
    }
    recognize_pass_end(&p);
    for (size_t k = 0; k < count; k++)
        free(further[k].glyphs);
    return status;
}

/* The large network's one reading outweighs the small one's. */
static ocr_status settle(doubts *d, ocr_error *err)
{
    const recognizer *r = d->reader.r;
    bool overrules = d->reader.network == &r->networks->careful && !r->best;
    recognize_reading again[GROUP_SPANS] = {0};
    for (size_t i = 0; i < d->count; i++)
        again[i] = variant_of(d, i, overrules ? PLAIN : VARIANTS[0]);
    recognize_pass p = d->reader;
    ocr_status status = recognize_pass_read(&p, again, d->count, false, err);
    if (status == OCR_OK && !overrules)
        status = judge(d, again, p.scores, err);
    for (size_t i = d->count; i-- > 0;) {
        if (status == OCR_OK && overrules &&
            !recognize_splice(d->owners[i], &d->spans[i], &again[i]))
            status = ocr_no_memory(err);
        free(again[i].glyphs);
    }
    recognize_pass_end(&p);
    d->count = 0;
    return status;
}

static ocr_status gather(doubts *d, recognize_reading *reading, ocr_error *err)
{
    const recognizer *r = d->reader.r;
    float threshold = r->model->doubt;
    if (r->best && !r->model->careful.bytes && threshold > 0)
        threshold = fmaxf(threshold, BEST_DOUBT);
    size_t from = 0;
    while (recognize_next_doubt(r->model, reading, threshold, from, &d->spans[d->count])) {
        d->owners[d->count] = reading;
        from = d->spans[d->count++].end + 1;
        size_t before = reading->count;
        ocr_status status = d->count == GROUP_SPANS ? settle(d, err) : OCR_OK;
        if (status)
            return status;
        from = from + reading->count - before;
    }
    return OCR_OK;
}

static bool suits_latin(const model_recognizer *model, const recognize_reading *reading)
{
    float others = 0;
    for (size_t i = 0; i < reading->count; i++)
        if (reading->glyphs[i].class >= (size_t)model->latin_classes)
            others += reading->glyphs[i].probability;
    return model->latin.bytes && others < MIN_OTHER_PROBABILITY;
}

ocr_status recognize_revise(const recognizer *r, const ocr_image *image,
                            recognize_reading *readings, size_t count, ocr_error *err)
{
    bool large = r->model->careful.bytes;
    doubts any = {.reader = {.r = r,
                             .image = image,
                             .network = large ? &r->networks->careful : &r->networks->quick}};
    doubts latin = {.reader = {.r = r, .image = image, .network = &r->networks->latin}};
    ocr_status status = OCR_OK;
    for (size_t i = 0; i < count && status == OCR_OK; i++)
        status = gather(!large && suits_latin(r->model, &readings[i]) ? &latin : &any, &readings[i],
                        err);
    if (status == OCR_OK && any.count)
        status = settle(&any, err);
    return status == OCR_OK && latin.count ? settle(&latin, err) : status;
}
