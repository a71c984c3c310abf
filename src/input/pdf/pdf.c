#include "input/pdf/pdf.h"

#include "base/fork_safe.h"
#include "input/decoders.h"
#include "input/pdf/embedded.h"

#include <pthread.h>
#include <unistd.h>

struct pdf_document {
    int fd, pages;
    ocr_error no_objects; /* why there are none, if so */
    pdf_frame *frames;    /* poppler's, where there are none */

    pthread_mutex_t objects_lock;
    pdf_objects objects;
    pid_t objects_process; /* that opened them */
    pdf_faces faces;

    pthread_mutex_t words_lock;
    pdf_word_store words;
    pid_t process; /* that opened it */
};

/* qpdf and poppler mend a damaged file in different ways, and must agree on what its pages are. */
static ocr_status count_pages(pdf_document *pdf, ocr_error *err)
{
    pdf_objects *o = &pdf->objects;
    int found = 0;
    if (pdf_objects_open(o, pdf->fd, &pdf->no_objects) == OCR_OK) {
        found = pdf->pages = QPDF0(o, get_num_pages);
        qpdf_oh stated = pdf_key(o, pdf_key(o, QPDF0(o, get_root), "/Pages"), "/Count");
        if (found > OCR_MAX_PAGES)
            return ocr_too_many_pages(err);
        if (found > 0 && !o->repaired && pdf_integer(o, stated, 0) == found)
            return OCR_OK;
    }
    if (pdf->no_objects.code == OCR_ERR_MEMORY)
        return ocr_no_memory(err);
    ocr_status status =
        poppler_frames(&(poppler_job){.fd = pdf->fd}, &pdf->frames, &pdf->pages, err);
    if (status == OCR_OK && found > pdf->pages)
        return ocr_fail(err, OCR_ERR_CORRUPT, "damaged PDF: it holds %d pages, but lists %d", found,
                        pdf->pages);
    if (status == OCR_OK && !pdf->no_objects.code && found != pdf->pages)
        ocr_set_error(&pdf->no_objects, OCR_ERR_CORRUPT, "damaged PDF: some pages are missing");
    return status;
}

ocr_status pdf_open(pdf_document **out, int fd, ocr_error *err)
{
    *out = NULL;
    pdf_document *pdf = malloc(sizeof *pdf);
    if (!pdf)
        return ocr_no_memory(err);
    *pdf = (pdf_document){.fd = fd,
                          .objects_lock = PTHREAD_MUTEX_INITIALIZER,
                          .objects_process = getpid(),
                          .words_lock = PTHREAD_MUTEX_INITIALIZER,
                          .process = getpid()};
    ocr_status status = count_pages(pdf, err);
    if (status)
        pdf_close(pdf);
    else
        *out = pdf;
    return status;
}

/* A fork cannot wait for poppler, so a child may find the store held by a thread that it lacks. */
static bool lock_words(pdf_document *pdf)
{
    bool own = pdf->process == getpid();
    return (own ? pthread_mutex_lock : pthread_mutex_trylock)(&pdf->words_lock) == 0;
}

void pdf_close(pdf_document *pdf)
{
    if (!pdf)
        return;
    if (lock_words(pdf)) {
        pdf_word_store_clear(&pdf->words);
        pthread_mutex_unlock(&pdf->words_lock);
    }
    pdf_faces_clear(&pdf->faces);
    pdf_objects_close(&pdf->objects);
    pthread_mutex_destroy(&pdf->objects_lock);
    pthread_mutex_destroy(&pdf->words_lock);
    free(pdf->frames);
    free(pdf);
}

int pdf_page_count(const pdf_document *pdf)
{
    return pdf->pages;
}

int pdf_descriptor(const pdf_document *pdf)
{
    return pdf->fd;
}

ocr_status pdf_objects_status(const pdf_document *pdf, ocr_error *err)
{
    if (pdf->no_objects.code && err)
        *err = pdf->no_objects;
    return pdf->no_objects.code;
}

/* A child shares the position in qpdf's file with its parent, so it opens the file again. Even
 * closing the parent's could move that position. If opening fails, so does each use of the objects.
 */
static pdf_objects *lock_objects(pdf_document *pdf)
{
    ocr_fork_safe_lock(&pdf->objects_lock);
    if (pdf->objects_process != getpid()) {
        pdf->objects_process = getpid();
        pdf_objects_open(&pdf->objects, pdf->fd, &(ocr_error){0});
    }
    return &pdf->objects;
}

static void unlock_objects(pdf_document *pdf)
{
    pdf_objects_release(&pdf->objects);
    ocr_fork_safe_unlock(&pdf->objects_lock);
}

ocr_status pdf_page_content(pdf_document *pdf, int page, pdf_content *content, ocr_error *err)
{
    if (pdf->no_objects.code) {
        *content = (pdf_content){.frame = pdf->frames[page - 1]};
        return ocr_fail(err, OCR_ERR_UNSUPPORTED, "%s", pdf->no_objects.message);
    }
    pdf_objects *o = lock_objects(pdf);
    qpdf_oh object = QPDF(o, get_page_n, (size_t)page - 1);
    ocr_status status = pdf_content_read(o, &pdf->faces, object, content, err);
    if (pdf_type(o, object) != ot_dictionary)
        status = ocr_fail(err, OCR_ERR_CORRUPT, "damaged PDF: the page cannot be found");
    unlock_objects(pdf);
    return status;
}

ocr_status pdf_page_words(pdf_document *pdf, const poppler_job *job, int page, pdf_words *words,
                          ocr_error *err)
{
    bool shared = lock_words(pdf);
    pdf_word_store own = {0};
    ocr_status status =
        pdf_word_store_take(shared ? &pdf->words : &own, job, page, pdf->pages, words, err);
    if (shared)
        pthread_mutex_unlock(&pdf->words_lock);
    pdf_word_store_clear(&own);
    return status;
}

static ocr_status fetch(pdf_document *pdf, pdf_id id, const poppler_job *job,
                        pdf_embedded *embedded, ocr_error *err)
{
    pdf_objects *o = lock_objects(pdf);
    ocr_status status = pdf_embedded_fetch(o, pdf_object(o, id), job->max_pixels, embedded, err);
    unlock_objects(pdf);
    return status;
}

ocr_status pdf_decode_image(pdf_document *pdf, const pdf_image *which, const poppler_job *job,
                            ocr_image *image, ocr_error *err)
{
    pdf_embedded embedded;
    *image = (ocr_image){0};
    ocr_status status = fetch(pdf, which->id, job, &embedded, err);
    if (status == OCR_OK)
        status = pdf_embedded_decode(&embedded, which->matrix, job, image, err);
    pdf_embedded_clear(&embedded);
    return status;
}

ocr_status pdf_check_image(pdf_document *pdf, const pdf_image *which, const poppler_job *job,
                           bool *grey, ocr_error *err)
{
    ocr_status status = OCR_OK;
    const pdf_id parts[] = {which->id, which->mask};
    for (size_t i = 0; i < OCR_COUNT(parts) && status == OCR_OK; i++) {
        pdf_embedded embedded;
        status = fetch(pdf, parts[i], job, &embedded, err);
        if (status == OCR_OK)
            status = pdf_embedded_check(&embedded, err);
        if (i == 0)
            *grey = embedded.channels == 1 && !embedded.indexed &&
                    embedded.codec != PDF_CODEC_JPEG_2000;
        pdf_embedded_clear(&embedded);
    }
    return status;
}

ocr_status pdf_page_box(const pdf_frame *frame, ocr_box *box, ocr_error *err)
{
    /* Sizes such as 595.2 points are whole pixels, but for the rounding of their digits. */
    const double rounding = 1e-6;
    double width = ceil(frame->width - rounding), height = ceil(frame->height - rounding);
    if (!(width >= 1 && height >= 1))
        return ocr_fail(err, OCR_ERR_CORRUPT, "damaged PDF: the page cannot be found");
    if (width > OCR_MAX_SIDE || height > OCR_MAX_SIDE)
        return ocr_check_size(&(ocr_decode_options){0}, (uint64_t)fmin(width, 1e15),
                              (uint64_t)fmin(height, 1e15), err);
    *box = (ocr_box){0, 0, (int)width, (int)height};
    return OCR_OK;
}

ocr_status pdf_render_page(pdf_document *pdf, const poppler_job *job, int page, ocr_image *image,
                           ocr_error *err)
{
    pdf_frame frame;
    if (pdf->no_objects.code) {
        frame = pdf->frames[page - 1];
    } else {
        pdf_objects *o = lock_objects(pdf);
        frame = pdf_frame_of(o, QPDF(o, get_page_n, (size_t)page - 1));
        unlock_objects(pdf);
    }
    poppler_view view = {.page = page, .frame = &frame, .scale = 1, .needs_fonts = true};
    *image = (ocr_image){0};
    ocr_status status = pdf_page_box(&frame, &view.box, err);
    return status ? status : poppler_render(job, &view, image, err);
}
