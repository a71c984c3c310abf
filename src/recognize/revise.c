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

/* One more variant of each span that is still in dispute. */
typedef struct {
    recognize_pass pass;
    recognize_reading readings[GROUP_SPANS];
} opinion;

/* Judges each span by its `first` variant, and by further ones where that reads another text. The
 * last is the main network's, so that it has as much say as a Latin one. */
static ocr_status judge(const doubts *d, const recognize_reading *first,
                        const recognize_scores *first_scores, ocr_error *err)
{
    size_t disputed[GROUP_SPANS], count = 0;
    for (size_t i = 0; i < d->count; i++)
        if (!recognize_confirms(d->owners[i], &d->spans[i], &first[i]))
            disputed[count++] = i;
    opinion further[FURTHER_VARIANTS];
    ocr_status status = OCR_OK;
    for (size_t k = 0; k < FURTHER_VARIANTS; k++) {
        opinion *o = &further[k];
        *o = (opinion){.pass = d->reader};
        if (k + 1 == FURTHER_VARIANTS && o->pass.network == &d->reader.r->networks->latin)
            o->pass.network = &d->reader.r->networks->quick;
        for (size_t i = 0; i < count; i++)
            o->readings[i] = variant_of(d, disputed[i], VARIANTS[k + 1]);
        if (status == OCR_OK && count > 0)
            status = recognize_pass_read(&o->pass, o->readings, count, false, err);
    }
    for (size_t i = d->count, left = count; status == OCR_OK && i-- > 0;) {
        recognize_reading again[OCR_COUNT(VARIANTS)] = {first[i]};
        recognize_scores scores[OCR_COUNT(VARIANTS)] = {first_scores[i]};
        bool in_dispute = left > 0 && disputed[left - 1] == i;
        left -= in_dispute;
        for (size_t k = 0; in_dispute && k < FURTHER_VARIANTS; k++) {
            again[k + 1] = further[k].readings[left];
            scores[k + 1] = further[k].pass.scores[left];
        }
        if (!recognize_judge(d->owners[i], &d->spans[i], again, scores,
                             in_dispute ? OCR_COUNT(VARIANTS) : 1))
            status = ocr_no_memory(err);
    }
    for (opinion *o = further; o < further + FURTHER_VARIANTS; o++) {
        recognize_pass_end(&o->pass);
        for (size_t i = 0; i < count; i++)
            free(o->readings[i].glyphs);
    }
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
