/* JBIG2 and the rarer kinds of fax code, which pdfimages decodes many times faster than pdftoppm
 * draws them. It gets a PDF of the one image, so a long file is not parsed again. */
#include "input/pdf/embedded.h"

#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct {
    poppler_listener listener; /* first, since it is the context of the messages too */
    pdf_buffer *file;
    size_t limit;
} extraction;

static void put_stream(FILE *stream, const pdf_buffer *data)
{
    fprintf(stream, "/Length %zu>>\nstream\n", data->count);
    if (data->count)
        fwrite(data->items, 1, data->count, stream);
    fputs("\nendstream", stream);
}

static void put_object(FILE *stream, int number, const pdf_embedded *e)
{
    static const char *const fixed[] = {
        "<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        ("<</Type/Page/Parent 2 0 R/MediaBox[0 0 1 1]/Contents 4 0 R"
         "/Resources<</XObject<</I 6 0 R>>>>>>"),
        "<</Length 5>>\nstream\n/I Do\nendstream"};
    fprintf(stream, "%d 0 obj\n", number);
    if (number <= (int)OCR_COUNT(fixed)) {
        fputs(fixed[number - 1], stream);
    } else if (number == 5) {
        fputs("<<", stream);
        put_stream(stream, &e->globals);
    } else {
        fprintf(stream,
                "<</Subtype/Image/Width %d/Height %d/ColorSpace/DeviceGray/BitsPerComponent 1%s%s",
                e->width, e->height, e->filter,
                e->globals.count ? "/DecodeParms<</JBIG2Globals 5 0 R>>" : "");
        put_stream(stream, &e->data);
    }
    fputs("\nendobj\n", stream);
}

/* A file in memory. NULL where there is no room for one. */
static FILE *write_pdf(const pdf_embedded *e)
{
    enum { OBJECTS = 6, SYNTAX_BYTES = 4096 };
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 ||
        limit.rlim_cur < e->data.count + e->globals.count + SYNTAX_BYTES)
        return NULL;
    int fd = memfd_create("ocr", MFD_CLOEXEC);
    FILE *stream = fd < 0 ? NULL : fdopen(fd, "w");
    if (!stream) {
        if (fd >= 0)
            close(fd);
        return NULL;
    }
    long offsets[OBJECTS + 1];
    fputs("%PDF-1.5\n", stream);
    for (int i = 0; i <= OBJECTS; i++) {
        offsets[i] = ftell(stream);
        if (i < OBJECTS)
            put_object(stream, i + 1, e);
    }
    fprintf(stream, "xref\n0 %d\n0000000000 65535 f \n", OBJECTS + 1);
    for (int i = 0; i < OBJECTS; i++)
        fprintf(stream, "%010ld 00000 n \n", offsets[i]);
    fprintf(stream, "trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%ld\n%%%%EOF\n", OBJECTS + 1,
            offsets[OBJECTS]);
    if (fflush(stream) == 0 && !ferror(stream))
        return stream;
    fclose(stream);
    return NULL;
}

static ocr_status keep_bytes(void *context, const uint8_t *bytes, size_t size, ocr_error *err)
{
    const extraction *x = context;
    if (x->file->count > x->limit)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED, "pdfimages gave another image");
    return pdf_append(x->file, bytes, size) ? OCR_OK : ocr_no_memory(err);
}

/* pdfimages writes only to names of its own making. The one that it will make is a link to its
 * standard output, so no pixels reach the disk. */
static ocr_status run(const poppler_job *job, const char *folder, extraction *x, ocr_error *err)
{
    char root[PATH_MAX + 16], name[PATH_MAX + 32];
    snprintf(root, sizeof root, "%s/image", folder);
    snprintf(name, sizeof name, "%s-000.pbm", root);
    if (symlink("/dev/stdout", name) != 0)
        return OCR_OK;
    const char *const argv[] = {"pdfimages", "/dev/stdin", root, NULL};
    ocr_status status = poppler_run(
        job,
        (ocr_command){.argv = argv, .output = keep_bytes, .message = poppler_hear, .context = x},
        err);
    unlink(name);
    return status ? status : poppler_verdict(&x->listener, err);
}

ocr_status pdf_extract_bilevel(const pdf_embedded *e, const poppler_job *job, pdf_buffer *file,
                               ocr_error *err)
{
    enum { HEADER_BYTES = 64 };
    size_t size = ((size_t)e->width + 7) / 8 * (size_t)e->height;
    extraction x = {.file = file, .limit = size + HEADER_BYTES};
    const char *parent = secure_getenv("TMPDIR");
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/ocr-XXXXXX", parent && *parent == '/' ? parent : P_tmpdir);
    FILE *pdf = write_pdf(e);
    ocr_status status = OCR_OK;
    if (pdf && mkdtemp(folder)) {
        poppler_job small = *job;
        small.fd = fileno(pdf);
        status = run(&small, folder, &x, err);
        rmdir(folder);
    }
    if (pdf)
        fclose(pdf);
    if (status == OCR_OK && file->count <= size)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED, "the image must be rendered");
    return status;
}
