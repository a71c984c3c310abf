/* Reads what only a page's pixels show: its images one by one where they simply lie on the page,
 * and else one rendering of all that is in doubt. */
#include "pipeline/arrange.h"
#include "pipeline/pdf_job.h"

enum { MAX_SEPARATE_IMAGES = 16, MIN_IMAGE_SIDE = 6 /* pixels, in which no letter fits */ };
/* Around what is to be read, so that the detector sees some ground. In the page's pixels. */
static const float MARGIN = 8 * PDF_POINT;
/* In pixels: A4 at 300 dpi, and A4 at 600. Larger pages are rendered more coarsely, down to 100
 * dpi, unless their images have more. */
static const double USUAL_PIXELS = 8.8e6, MAX_RENDERED_PIXELS = 36e6, MIN_SCALE = 1.0 / 3;
/* Of the area of all images. Smaller ones, such as a scanner's logo, do not set the resolution. */
static const float MIN_IMAGE_SHARE = 0.02f;

static const pdf_image *image_of(const pdf_job *job, const pdf_mark *mark)
{
    if (mark->kind != PDF_MARK_IMAGE || rect_area(rect_intersection(mark->box, job->area)) == 0)
        return NULL;
    return &job->content.images.items[mark->image];
}

static bool is_tiny(const pdf_image *image)
{
    return OCR_MIN(image->width, image->height) < MIN_IMAGE_SIDE;
}

static bool append_all(void *items, size_t *count, const void *more, size_t *more_count,
                       size_t size)
{
    size_t capacity = *count;
    if (*more_count == 0)
        return true;
    if (!pdf_make_room(items, &capacity, *count + *more_count, size))
        return false;
    char *all;
    memcpy(&all, items, sizeof all);
    memcpy(all + *count * size, more, *more_count * size);
    *count += *more_count;
    *more_count = 0;
    return true;
}

static bool lies_in_image(const pdf_job *job, ocr_point at, float margin)
{
    for (size_t i = 0; i < job->content.marks.count; i++) {
        const pdf_mark *mark = &job->content.marks.items[i];
        if (mark->kind == PDF_MARK_IMAGE && rect_holds(rect_grow(mark->box, margin), at))
            return true;
    }
    return false;
}

static bool is_wanted(const pdf_job *job, const ocr_word *word)
{
    ocr_rect box = rect_around(&word->quad);
    float margin = OCR_MIN(rect_width(box), rect_height(box)) / 4;
    for (size_t i = 0; i < job->regions.count; i++)
        if (rect_touch(job->regions.items[i], rect_grow(box, -margin)))
            return true;
    return lies_in_image(job, rect_centre(box), margin);
}

/* Moves what was found on a piece to the page. The piece with most lines says how the page lies. */
static bool adopt(pdf_job *job, ocr_page *piece)
{
    ocr_page *page = job->page;
    if (piece->line_count > page->line_count) {
        page->rotation = piece->rotation;
        page->rotation_confidence = piece->rotation_confidence;
        page->skew = piece->skew;
    }
    /* A front view suits only its own lines. */
    if (piece->line_count > 0)
        page->front = page->line_count == 0 ? piece->front : (ocr_front){0};
    /* Outside its images, the page's own paths are more exact. */
    size_t kept = 0;
    for (size_t i = 0; i < piece->graphic_count; i++)
        if (lies_in_image(job, rect_centre(rect_around(&piece->graphics[i].quad)), 0) ||
            job->content_unknown)
            piece->graphics[kept++] = piece->graphics[i];
    piece->graphic_count = kept;
    return append_all(&page->lines, &page->line_count, piece->lines, &piece->line_count,
                      sizeof *page->lines) &&
           append_all(&page->unread, &page->unread_count, piece->unread, &piece->unread_count,
                      sizeof *page->unread) &&
           append_all(&page->graphics, &page->graphic_count, piece->graphics, &piece->graphic_count,
                      sizeof *page->graphics);
}

/* Reads the part `shown` of an image that covers `place`, and frees the pixels. */
static ocr_status read_piece(pdf_job *job, ocr_image image, ocr_rect place, ocr_rect shown)
{
    ocr_point scale = {rect_width(place) / (float)image.width,
                       rect_height(place) / (float)image.height};
    ocr_page piece = {.number = job->page->number, .image = image};
    piece.image.dpi_x = PDF_DPI / scale.x;
    piece.image.dpi_y = PDF_DPI / scale.y;
    read_options options = *job->options;
    ocr_box *region = &options.region;
    *region = (ocr_box){(int)lroundf((shown.left - place.left) / scale.x),
                        (int)lroundf((shown.top - place.top) / scale.y),
                        (int)lroundf((shown.right - place.left) / scale.x),
                        (int)lroundf((shown.bottom - place.top) / scale.y)};
    bool empty = region->right <= region->left || region->bottom <= region->top ||
                 region->left >= image.width || region->top >= image.height;
    if (region->left + region->top + (image.width - region->right) +
            (image.height - region->bottom) <=
        2)
        *region = (ocr_box){0};
    ocr_status status = empty ? OCR_OK : ocr_reader_read(job->reader, &options, &piece);
    if (status == OCR_OK && !empty)
        status = pipeline_survey(&options, &piece);
    ocr_page_transform(&piece, scale, (ocr_point){place.left, place.top});
    if (status == OCR_OK && !(pdf_filter_words(&piece, is_wanted, job) && adopt(job, &piece)))
        status = ocr_no_memory(&piece.error);
    ocr_page_take_report(job->page, &piece);
    ocr_page_clear(&piece);
    return status;
}

/* Whether each image, decoded alone, is what the page shows in its place. Text may run on from one
 * image into another that touches it, and a box on top may black something out. */
static bool images_stand_alone(const pdf_job *job)
{
    const pdf_mark *marks = job->content.marks.items, *end = marks + job->content.marks.count;
    int count = 0;
    for (const pdf_mark *mark = marks; mark < end; mark++) {
        const pdf_image *image = image_of(job, mark);
        if (!image)
            continue;
        if (!image->plain || ++count > (job->options->single_line ? 1 : MAX_SEPARATE_IMAGES))
            return false;
        for (const pdf_mark *later = mark + 1; later < end; later++) {
            float reach = later->kind == PDF_MARK_IMAGE ? PDF_POINT : -PDF_POINT;
            if (later->kind != PDF_MARK_RULE && rect_touch(rect_grow(mark->box, reach), later->box))
                return false;
        }
    }
    return true;
}

/* OCR_ERR_UNSUPPORTED where one of them must be rendered. */
static ocr_status read_images(pdf_job *job)
{
    ocr_page *page = job->page;
    ocr_status status = OCR_OK;
    for (size_t i = 0; i < job->content.marks.count && status == OCR_OK; i++) {
        const pdf_mark *mark = &job->content.marks.items[i];
        const pdf_image *which = image_of(job, mark);
        if (!which || is_tiny(which))
            continue;
        ocr_image image;
        double start = ocr_now();
        status = pdf_decode_image(job->pdf, which, &job->poppler, &image, &page->error);
        page->seconds[OCR_STAGE_DECODE] += ocr_now() - start;
        if (status)
            free(image.pixels);
        else
            status = read_piece(job, image, pdf_apply_box(which->matrix, (double[]){0, 0, 1, 1}),
                                rect_intersection(mark->box, job->area));
    }
    return status;
}

/* The pixels of the finest image of some size, to one of the page. 0 without images. */
static double image_scale(const pdf_job *job)
{
    const pdf_mark *marks = job->content.marks.items;
    float total = 0;
    double finest = 0, any = 0;
    for (size_t i = 0; i < job->content.marks.count; i++)
        total += image_of(job, &marks[i]) ? rect_area(marks[i].box) : 0;
    for (size_t i = 0; i < job->content.marks.count; i++) {
        const pdf_image *image = image_of(job, &marks[i]);
        if (!image)
            continue;
        pdf_matrix m = image->matrix;
        double scale = fmax(image->width / hypot(m.a, m.b), image->height / hypot(m.c, m.d));
        any = fmax(any, scale);
        finest = rect_area(marks[i].box) >= MIN_IMAGE_SHARE * total ? fmax(finest, scale) : finest;
    }
    return finest > 0 ? finest : any;
}

static double choose_scale(const pdf_job *job, ocr_rect bounds)
{
    if (job->content_unknown)
        return 1;
    double area = rect_area(bounds), most = sqrt(MAX_RENDERED_PIXELS / area);
    double own = image_scale(job), usual = fmin(sqrt(USUAL_PIXELS / area), 1);
    /* Resampling blurs a coarse image, unless it is also enlarged. */
    double scale = own < usual ? fmin(2 * own, usual) : fmin(own, fmin(most, 2));
    return job->regions.count ? fmax(scale, fmax(fmin(most, 1), MIN_SCALE)) : scale;
}

/* Widens `bounds` to the images, and looks for damage in them. */
static ocr_status check_images(pdf_job *job, ocr_rect *bounds, bool *all_grey)
{
    int checked = 0;
    for (size_t i = 0; i < job->content.marks.count; i++) {
        const pdf_mark *mark = &job->content.marks.items[i];
        const pdf_image *image = image_of(job, mark);
        if (!image)
            continue;
        *bounds = rect_union(*bounds, mark->box);
        if (image->id.number && image->id.number == checked)
            continue;
        checked = image->id.number;
        bool grey = false;
        ocr_status status = pipeline_check_cancel(job->options, &job->page->error);
        if (status == OCR_OK)
            status = pdf_check_image(job->pdf, image, &job->poppler, &grey, &job->page->error);
        if (status)
            return status;
        *all_grey &= grey;
    }
    return OCR_OK;
}

static ocr_status read_rendering(pdf_job *job)
{
    double start = ocr_now();
    ocr_rect bounds = OCR_NO_RECT;
    for (size_t i = 0; i < job->regions.count; i++)
        if (rect_touch(job->regions.items[i], job->area))
            bounds = rect_union(bounds, job->regions.items[i]);
    poppler_view view = {.page = job->page->number,
                         .frame = &job->content.frame,
                         .grey = job->regions.count == 0,
                         .needs_fonts = job->needs_fonts};
    ocr_status status = check_images(job, &bounds, &view.grey);
    bounds = rect_intersection(rect_grow(bounds, MARGIN), job->area);
    if (status || rect_area(bounds) == 0)
        return status;
    double s = view.scale = choose_scale(job, bounds);
    view.box = (ocr_box){(int)(s * bounds.left), (int)(s * bounds.top), (int)ceil(s * bounds.right),
                         (int)ceil(s * bounds.bottom)};
    if (OCR_MIN(view.box.right - view.box.left, view.box.bottom - view.box.top) < MIN_IMAGE_SIDE)
        return OCR_OK;
    ocr_image image;
    status = poppler_render(&job->poppler, &view, &image, &job->page->error);
    job->page->seconds[OCR_STAGE_DECODE] += ocr_now() - start;
    if (status)
        return status;
    ocr_rect place = {(float)(view.box.left / s), (float)(view.box.top / s),
                      (float)((view.box.left + image.width) / s),
                      (float)((view.box.top + image.height) / s)};
    pdf_hide_trusted_words(job, &image, place, (float)s);
    return read_piece(job, image, place, place);
}

ocr_status pdf_read_pixels(pdf_job *job)
{
    if (job->regions.count == 0 && images_stand_alone(job)) {
        ocr_status status = read_images(job);
        if (status != OCR_ERR_UNSUPPORTED)
            return status;
        ocr_page_clear_contents(job->page);
        job->page->error = (ocr_error){0};
    }
    return read_rendering(job);
}
