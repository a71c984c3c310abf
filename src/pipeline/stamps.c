/* The detector takes a coloured stamp and the print under it for one line, or sees only one of
 * them. So their part of the page is separated into its two inks, which are detected and read
 * apart. */
#include "pipeline/job.h"

#include "detect/overlap.h"
#include "image/colour.h"

#include <stdlib.h>

enum {
    MIN_SURE_LINES = 6, /* of a document; fewer are a sign or a logo */
    MAX_STAMPS = 4,     /* bounds the work on a colourful page */
};
/* A stamp's strip is this much higher than the print, or slants by more than this cosine. */
static const float MIN_LARGER = 1.3f, MAX_LEVEL = 0.997f;
static const float MIN_ASPECT = 1.5f; /* a shorter strip has no sure slant */
static const float REACH = 2;      /* in its heights: how far the stamp may go on past its strip */
static const float COARSER = 1.6f; /* than a close-up, as plain print allows */

/* Of a line of one ink. What is left of the other ink, or of a picture, reads worse. */
static const float MIN_CONFIDENCE = 0.93f;
static const float MIN_INSIDE = 0.6f; /* of a part of a line, whose own strip may be higher */
/* Half of what a sure character is worth. */
static const float MIN_GAIN = 0.2f;

typedef enum { PRINT, COLOUR } ink;

/* Black on white for one ink. False without memory. */
static bool separate(ocr_image *out, const ocr_image *image, ocr_box box, ink wanted)
{
    *out =
        (ocr_image){.width = box.right - box.left, .height = box.bottom - box.top, .channels = 1};
    uint8_t *grey = out->pixels = malloc((size_t)out->width * (size_t)out->height);
    for (int y = box.top; grey && y < box.bottom; y++)
        for (int x = box.left; x < box.right; x++) {
            const uint8_t *p = ocr_pixel(image, x, y);
            int high = OCR_MAX(OCR_MAX(p[0], p[1]), p[2]);
            int chroma = high - OCR_MIN(OCR_MIN(p[0], p[1]), p[2]);
            *grey++ = (uint8_t)(wanted == PRINT ? OCR_MIN(high + chroma, 255) : 255 - chroma);
        }
    return out->pixels != NULL;
}

/* Whether the box cuts the strip off, where the image does not. */
static bool is_cut(const page_job *job, const ocr_strip *strip, ocr_box box)
{
    ocr_rect r = rect_grow(pipeline_rect_of(strip), ocr_strip_height(strip) / 2);
    return (box.left > 0 && r.left < (float)box.left) || (box.top > 0 && r.top < (float)box.top) ||
           (box.right < job->image->width && r.right > (float)box.right) ||
           (box.bottom < job->image->height && r.bottom > (float)box.bottom);
}

static bool slants(const page_job *job, const ocr_strip *strip)
{
    return fabsf(ocr_dot(strip->direction, job->direction)) < MAX_LEVEL &&
           ocr_strip_aspect(strip) > MIN_ASPECT;
}

static bool stands_out(const page_job *job, const ocr_strip *strip, float height)
{
    return slants(job, strip) || ocr_strip_height(strip) > MIN_LARGER * height;
}

/* A link or a keyword is no stamp: it is a part of a longer line that reads well. */
static bool is_stamp(const page_job *job, const ocr_strip *strip, float height)
{
    if (!stands_out(job, strip, height) || ocr_strip_aspect(strip) < MIN_ASPECT)
        return false;
    for (size_t i = 0; i < job->strips.count; i++) {
        const ocr_strip *line = &job->strips.items[i];
        if (job->lines[i].confidence >= MIN_CONFIDENCE &&
            line->length > strip->length + ocr_strip_height(strip) &&
            detect_overlap(strip, line, DETECT_OF_SMALLER) > MIN_INSIDE)
            return false;
    }
    return true;
}

/* Adds to the job the lines that read well in one ink. `height` is the print's, and `seen` that
 * which they are expected to have. */
static ocr_status read_ink(page_job *job, ocr_box box, ink wanted, float height, float seen,
                           ocr_error *err)
{
    ocr_image image;
    if (!separate(&image, job->image, box, wanted))
        return ocr_no_memory(err);
    page_job layer = *job;
    layer.image = &image;
    layer.strips = (ocr_strips){0};
    layer.lines = NULL;
    ocr_strips found = {0};
    ocr_status status = pipeline_detect_close(&layer, (ocr_box){0, 0, image.width, image.height},
                                              COARSER * seen, &found, err);
    ocr_point corner = {(float)box.left, (float)box.top};
    size_t count = 0;
    for (size_t i = 0; i < found.count; i++) {
        if (ocr_dot(found.items[i].direction, job->direction) < 0)
            ocr_strip_reverse(&found.items[i]);
        ocr_strip placed = found.items[i];
        placed.origin = ocr_step(placed.origin, corner, 1);
        if (!is_cut(job, &placed, box) && (wanted == PRINT || is_stamp(job, &placed, height)))
            found.items[count++] = found.items[i];
    }
    found.count = count;
    if (status == OCR_OK)
        status = pipeline_read_more(&layer, &found, err);
    for (size_t i = 0; status == OCR_OK && i < layer.strips.count; i++) {
        ocr_strip *strip = &layer.strips.items[i];
        strip->origin = ocr_step(strip->origin, corner, 1);
        ocr_line_transform(&layer.lines[i], (ocr_point){1, 1}, corner);
        strip->source = wanted == COLOUR ? OCR_STRIP_STAMP : OCR_STRIP_DETECTOR;
        if (layer.lines[i].confidence >= MIN_CONFIDENCE &&
            !pipeline_add_line(job, strip, &layer.lines[i]))
            status = ocr_no_memory(err);
    }
    pipeline_free_lines(&layer, layer.lines);
    ocr_strips_clear(&layer.strips);
    ocr_strips_clear(&found);
    free(image.pixels);
    return status;
}

/* Empties the older lines that a stamp crosses, where the new ones from `first` on read better. One
 * that is all stamp need only be matched. */
static void drop_mixed(page_job *job, size_t first, ocr_box box)
{
    const ocr_strip *strips = job->strips.items;
    for (size_t old = 0; old < first; old++) {
        if (is_cut(job, &strips[old], box))
            continue;
        float worth = 0;
        bool stamped = false, printed = false;
        for (size_t i = first; i < job->strips.count; i++) {
            float shared = detect_overlap(&strips[old], &strips[i], DETECT_OF_SMALLER);
            bool stamp = strips[i].source == OCR_STRIP_STAMP;
            stamped |= stamp && shared > 0;
            printed |= !stamp && shared > PIPELINE_SAME_TEXT;
            worth += shared > PIPELINE_SAME_TEXT ? pipeline_text_worth(&job->lines[i]) : 0;
        }
        if (stamped &&
            worth >
                fmaxf(pipeline_text_worth(&job->lines[old]) + (printed ? MIN_GAIN : -MIN_GAIN), 0))
            ocr_line_clear(&job->lines[old]);
    }
}

/* Around a strip, and around the unsure ones that reach into that. */
static ocr_box box_of_stamp(const page_job *job, const ocr_strip *strip, float height)
{
    ocr_rect stamp = rect_grow(pipeline_rect_of(strip), REACH * ocr_strip_height(strip)),
             all = stamp;
    for (size_t i = 0; i < job->strips.count; i++) {
        ocr_rect other = pipeline_rect_of(&job->strips.items[i]);
        if (rect_touch(other, stamp) && !pipeline_is_sure(&job->lines[i]))
            all = rect_union(all, rect_grow(other, 2 * height));
    }
    return ocr_box_in(job->image, all);
}

static bool may_be_stamped(const page_job *job, size_t index, float height)
{
    const ocr_strip *strip = &job->strips.items[index];
    if (pipeline_is_sure(&job->lines[index]) && !stands_out(job, strip, height))
        return false;
    pipeline_inks inks = pipeline_inks_of(job->image, strip);
    return inks.colour && (inks.print || slants(job, strip));
}

/* The mean height of a document's sure lines; 0 for a picture, where most strips are unsure. */
static float height_of_print(const page_job *job)
{
    float sum = 0, count = 0;
    for (size_t i = 0; i < job->strips.count; i++)
        if (pipeline_is_sure(&job->lines[i]))
            sum += ocr_strip_height(&job->strips.items[i]), count++;
    return count < MIN_SURE_LINES || 2 * count < (float)job->strips.count ? 0 : sum / count;
}

ocr_status pipeline_read_stamps(page_job *job, ocr_error *err)
{
    float height = job->image->channels == 1 ? 0 : height_of_print(job);
    ocr_box boxes[MAX_STAMPS];
    size_t count = 0;
    ocr_status status = OCR_OK;
    for (size_t i = 0, end = job->strips.count;
         height > 0 && status == OCR_OK && i < end && count < MAX_STAMPS; i++) {
        ocr_strip strip = job->strips.items[i];
        bool fresh = true;
        for (size_t k = 0; k < count; k++)
            fresh &= is_cut(job, &strip, boxes[k]);
        if (!fresh || !may_be_stamped(job, i, height))
            continue;
        ocr_box box = boxes[count++] = box_of_stamp(job, &strip, height);
        size_t first = job->strips.count;
        status = read_ink(job, box, COLOUR, height, fmaxf(ocr_strip_height(&strip), height), err);
        if (status == OCR_OK && job->strips.count > first)
            status = read_ink(job, box, PRINT, height, height, err);
        drop_mixed(job, first, box);
    }
    return status;
}
