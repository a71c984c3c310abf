#include "output/pdf/original.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 16, MAX_FIELD_DEPTH = 16, MAX_FIELDS = 100000 };

ocr_status pdf_original_open(pdf_original *original, const ocr_source *source, ocr_error *err)
{
    *original =
        (pdf_original){.fd = fcntl(pdf_descriptor(input_pdf(source->document)), F_DUPFD_CLOEXEC, 0),
                       .name = strdup(source->file),
                       .font = calloc(1, sizeof(pdf_font))};
    if (!original->name || !original->font)
        return ocr_no_memory(err);
    if (original->fd < 0)
        return ocr_fail(err, OCR_ERR_IO, "cannot open %s again", source->file);
    return pdf_objects_open(&original->objects, original->fd, err);
}

void pdf_original_close(pdf_original *original)
{
    pdf_objects_close(&original->objects);
    pdf_objects_close(&original->font_objects);
    pdf_faces_clear(&original->faces);
    if (original->fd >= 0)
        close(original->fd);
    free(original->name);
    free(original->pages.items);
    free(original->font);
    free(original->font_file);
    *original = (pdf_original){.fd = -1};
}

ocr_status pdf_original_add_page(pdf_original *original, const ocr_source *source,
                                 const ocr_page *page, ocr_error *err)
{
    if (page->number > QPDF0(&original->objects, get_num_pages))
        return ocr_fail(err, OCR_ERR_IO, "%s changed while it was read", source->file);
    if (page->number < 1)
        return OCR_OK;
    if (!PDF_PUSH(&original->pages, page->number))
        return ocr_no_memory(err);
    ocr_status status = page->error.code ? OCR_OK : pdf_put_layer(original, source, page, err);
    pdf_objects_release(&original->objects);
    return status;
}

/* The font is written as for a PDF of images, and qpdf takes it from there. */
static ocr_status complete_font(pdf_original *original, ocr_error *err)
{
    enum { CATALOG = 1, PAGE_TREE, FONT };
    size_t size = 0;
    FILE *stream = open_memstream(&original->font_file, &size);
    if (!stream)
        return ocr_no_memory(err);
    pdf_file file;
    pdf_start(&file, stream);
    for (int i = CATALOG; i <= FONT; i++)
        pdf_reserve(&file);
    pdf_begin_object(&file, CATALOG);
    pdf_print(&file, "<</Type/Catalog/Pages %d 0 R>>", PAGE_TREE);
    pdf_end_object(&file);
    pdf_begin_object(&file, PAGE_TREE);
    pdf_print(&file, "<</Type/Pages/Count 0/Kids[]>>");
    pdf_end_object(&file);
    pdf_font_write(original->font, &file, FONT);
    ocr_status status = pdf_finish(&file, CATALOG, PAGE_TREE, err);
    if (fclose(stream) != 0 && status == OCR_OK)
        status = ocr_no_memory(err);
    pdf_objects *o = &original->objects, *from = &original->font_objects;
    if (status == OCR_OK)
        status = pdf_objects_open_memory(from, original->font_file, size, err);
    if (status)
        return status;
    qpdf_oh font = QPDF(o, oh_copy_foreign_object, from->data, pdf_object(from, (pdf_id){FONT, 0}));
    return pdf_copy_entries(o, font, pdf_object(o, original->font_id)) ? pdf_objects_check(o, err)
                                                                       : ocr_no_memory(err);
}

ocr_status pdf_original_finish(pdf_original *original, ocr_error *err)
{
    pdf_objects *o = &original->objects;
    ocr_status status = original->font_id.number ? complete_font(original, err) : OCR_OK;
    size_t kept = original->pages.count;
    for (int page = QPDF0(o, get_num_pages); page > 0 && status == OCR_OK; page--) {
        if (kept > 0 && original->pages.items[kept - 1] == page) {
            kept--;
            continue;
        }
        /* A bookmark or a link would keep the page, and all that is on it, in the file. */
        qpdf_oh object = QPDF(o, get_page_n, (size_t)page - 1);
        pdf_id id = pdf_id_of(o, object);
        QPDF(o, remove_page, object);
        status = pdf_objects_check(o, err);
        QPDF(o, replace_object, id.number, id.generation, QPDF0(o, oh_new_null));
        pdf_objects_release(o);
        original->changed = true;
    }
    return status;
}

static bool has_signature(pdf_objects *o, qpdf_oh fields, int depth, int *budget)
{
    for (int i = 0, count = pdf_count(o, fields); i < count && (*budget)-- > 0; i++) {
        qpdf_oh field = pdf_item(o, fields, i);
        if (pdf_key(o, pdf_key(o, field, "/V"), "/ByteRange") ||
            (pdf_key(o, field, "/V") && pdf_is(o, pdf_inherited(o, field, "/FT"), "/Sig")) ||
            (depth < MAX_FIELD_DEPTH &&
             has_signature(o, pdf_key(o, field, "/Kids"), depth + 1, budget)))
            return true;
    }
    return false;
}

bool pdf_original_is_signed(pdf_original *original)
{
    enum { APPEND_ONLY = 2 }; /* in /SigFlags: there are signatures that a rewrite would break */
    pdf_objects *o = &original->objects;
    qpdf_oh root = QPDF0(o, get_root), form = pdf_key(o, root, "/AcroForm");
    int budget = MAX_FIELDS;
    return pdf_key(o, root, "/Perms") ||
           (pdf_integer(o, pdf_key(o, form, "/SigFlags"), 0) & APPEND_ONLY) ||
           has_signature(o, pdf_key(o, form, "/Fields"), 0, &budget);
}

/* Streams stay as they are, unless qpdf must pack the file's objects again. */
static void write_to(pdf_objects *o, const char *path)
{
    if (QPDF(o, init_write, path) & (QPDF_ERRORS))
        return;
    QPDF(o, set_decode_level, qpdf_dl_none);
    QPDF(o, set_compress_streams, pdf_is(o, pdf_key(o, QPDF0(o, get_trailer), "/Type"), "/XRef"));
    QPDF(o, set_newline_before_endstream, QPDF_TRUE); /* as PDF/A demands */
    if (QPDF0(o, is_encrypted))
        QPDF(o, set_static_ID, QPDF_TRUE);
    else
        QPDF(o, set_deterministic_ID, QPDF_TRUE);
    QPDF0(o, write);
}

bool pdf_original_needs_rewriting(pdf_original *original)
{
    pdf_objects *o = &original->objects;
    if (!original->changed && !o->repaired) { /* only writing visits every object */
        write_to(o, "/dev/null");
        pdf_objects_release(o);
    }
    return original->changed || o->repaired;
}

ocr_status pdf_original_copy(const pdf_original *original, FILE *stream, ocr_error *err)
{
    char block[BLOCK_BYTES];
    for (off_t at = 0;;) {
        ssize_t got = pread(original->fd, block, sizeof block, at);
        if (got < 0 && errno != EINTR)
            return ocr_fail(err, OCR_ERR_IO, "%s", strerror(errno));
        if (got == 0 || ferror(stream))
            return OCR_OK;
        if (got > 0)
            fwrite(block, 1, (size_t)got, stream);
        at += OCR_MAX(got, 0);
    }
}

/* qpdf writes to a named file, or all at once to memory. So it writes to a pipe, from a thread of
 * its own, and the caller's stream is used only by the caller's thread. */
typedef struct {
    pdf_objects *o;
    int pipe[2];
    atomic_bool done;
} saving;

static void *write_objects(void *context)
{
    saving *s = context;
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", s->pipe[1]);
    write_to(s->o, path);
    s->done = true;
    close(s->pipe[1]);
    return NULL;
}

/* A fork of the host may hold the pipe open, so its end is not waited for. */
static void pass_on(saving *s, FILE *stream)
{
    enum { POLL_MILLISECONDS = 50 };
    char block[BLOCK_BYTES];
    for (;;) {
        bool done = s->done;
        int ready = poll(&(struct pollfd){s->pipe[0], POLLIN, 0}, 1, done ? 0 : POLL_MILLISECONDS);
        ssize_t got = ready > 0 ? read(s->pipe[0], block, sizeof block) : -1;
        if (got == 0 || (ready == 0 && done))
            return;
        if (got > 0 && !ferror(stream))
            fwrite(block, 1, (size_t)got, stream);
    }
}

ocr_status pdf_original_save(pdf_original *original, FILE *stream, ocr_error *err)
{
    pdf_objects *o = &original->objects;
    saving s = {.o = o};
    if (pipe2(s.pipe, O_CLOEXEC) != 0)
        return ocr_fail(err, OCR_ERR_IO, "%s", strerror(errno));
    /* A signal would interrupt qpdf's writes, which it does not repeat. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    bool started = pthread_create(&thread, NULL, write_objects, &s) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started) {
        pass_on(&s, stream);
        pthread_join(thread, NULL);
    } else {
        close(s.pipe[1]);
    }
    int cause = errno;
    ocr_status status = started ? pdf_objects_check(o, err) : ocr_no_memory(err);
    /* After a failure qpdf still has bytes for the pipe, which must not find it closed. */
    pdf_objects_close(o);
    close(s.pipe[0]);
    errno = cause;
    return status;
}
