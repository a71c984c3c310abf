/* libocr reads the text in images and PDFs. This is its one header, for C99 and C++.
 *
 * Errors     A call that can fail returns an ocr_status, and describes a failure in `err`, which
 *            may be NULL. Its `out` is then NULL. Calls that close or free accept NULL.
 * Ownership  What comes through an `out` is the caller's, to close or free once. A returned const
 *            pointer belongs to the object that gave it, or is static. Arguments are only borrowed
 *            for the call, unless it says otherwise.
 * Threads    Threads may share an engine, a document or a page, until one of them closes it. An
 *            output serves one thread at a time. Calls with none of these are always safe.
 * The host   The library never prints or exits, and leaves the locale and signals as they are. An
 *            engine also works in a child after fork().
 * Growth     Structs only gain fields at their ends, and enums only gain values. Options start with
 *            their size, and a field that is zero or absent has its default. */
#ifndef OCR_H
#define OCR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define OCR_VERSION "0.2.0"

/* The OCR_VERSION of the library that is running. */
const char *ocr_version(void);

/* ---- Errors ---- */

typedef enum {
    OCR_OK = 0,
    OCR_ERR_IO,
    OCR_ERR_UNSUPPORTED,
    OCR_ERR_CORRUPT,
    OCR_ERR_LIMIT,
    OCR_ERR_MEMORY,
    OCR_ERR_ARGUMENT,
    OCR_ERR_CANCELLED
} ocr_status;

/* The code is for programs and the message for people. The message leaves out the input's name. */
typedef struct {
    ocr_status code;
    char message[256];
} ocr_error;

/* As JSON spells it: "io", "unsupported" and so on. */
const char *ocr_status_name(ocr_status code);

/* ---- Places, in the pixels of the page's image; y points down ---- */

typedef struct {
    float x, y;
} ocr_point;

/* Clockwise from the text's own top left. */
typedef struct {
    ocr_point p[4];
} ocr_quad;

/* Right and bottom are exclusive. */
typedef struct {
    int left, top, right, bottom;
} ocr_box;

/* ---- Output formats ---- */

typedef enum {
    OCR_FORMAT_TEXT,
    OCR_FORMAT_LAYOUT,
    OCR_FORMAT_JSON,
    OCR_FORMAT_TSV,
    OCR_FORMAT_HOCR,
    OCR_FORMAT_ALTO,
    OCR_FORMAT_PDF,
    OCR_FORMAT_PNG,
    OCR_FORMAT_MARKDOWN,
    OCR_FORMAT_CSV,
    OCR_FORMAT_XLSX
} ocr_format;

/* Such as "markdown" and ".md". NULL past the last format. */
const char *ocr_format_name(ocr_format format);
const char *ocr_format_suffix(ocr_format format);
bool ocr_format_is_binary(ocr_format format);
/* False for an unknown name. */
bool ocr_format_from_name(const char *name, ocr_format *format);
/* The format that a file's suffix stands for; text for an unknown one. */
ocr_format ocr_format_from_path(const char *path);

/* ---- The engine: the models, and the threads that run them ---- */

typedef struct ocr_engine ocr_engine;

#define OCR_MAX_THREADS 1024

typedef struct {
    size_t size;         /* sizeof(ocr_options) as the caller compiled it */
    const char *model;   /* a folder, or a fetched model's name; default: the built-in models */
    const char *isa;     /* caps the instruction set: portable, avx2, avx512, vnni or neon */
    uint64_t max_pixels; /* a larger page gives OCR_ERR_LIMIT; default: 400 million */
    int64_t threads;     /* counting the caller's; default: ocr_usable_cores() */
} ocr_options;

/* `options` may be NULL. Threads start when a read first needs them. */
ocr_status ocr_engine_open(ocr_engine **out, const ocr_options *options, ocr_error *err);
/* No read may be running. Pages outlive their engine. */
void ocr_engine_close(ocr_engine *engine);

const char *ocr_engine_model(const ocr_engine *engine);
const char *ocr_engine_isa(const ocr_engine *engine);
int ocr_engine_threads(const ocr_engine *engine);

/* The cores that the affinity mask and any cgroup's CPU quota leave to this process. */
int ocr_usable_cores(void);

/* ---- Documents: an image or PDF, known by its content ---- */

typedef struct ocr_document ocr_document;

ocr_status ocr_document_open(ocr_document **out, const char *path, ocr_error *err);
/* The bytes of a whole file, which are copied. Outputs name the document "-". */
ocr_status ocr_document_open_memory(ocr_document **out, const void *data, size_t size,
                                    ocr_error *err);
/* No read of it may be running. Pages outlive their document. */
void ocr_document_close(ocr_document *document);
int ocr_document_pages(const ocr_document *document); /* at least 1 */

/* Whether a regular file starts like an image or PDF that can be read. */
bool ocr_is_input_file(const char *path);
/* Whether the suffix is that of an image or PDF, in a format that can be read or not. */
bool ocr_is_input_name(const char *path);

/* ---- Reading ---- */

typedef struct ocr_page ocr_page;

/* What becomes of a PDF's own text. */
typedef enum {
    OCR_PDF_TEXT_AUTO,   /* visible text that is sound; pixels wherever they show more */
    OCR_PDF_TEXT_ALWAYS, /* any text layer; pixels only on pages with none */
    OCR_PDF_TEXT_NEVER   /* pixels alone */
} ocr_pdf_text;

/* As min_confidence, it turns the filter off. */
#define OCR_KEEP_ALL (-1.0f)

typedef struct {
    size_t size;       /* sizeof(ocr_read_options) as the caller compiled it */
    const char *allow; /* UTF-8: read only these characters, and spaces */
    /* Asked between the steps of a read, by several threads at once. A result other than 0 ends
     * the read with OCR_ERR_CANCELLED. */
    int (*cancel)(void *context);
    void *cancel_context;
    ocr_box region;       /* read only this; places stay those of the whole image */
    float min_confidence; /* up to 1: drop the lines below it; default: drop what is not text */
    float dpi;            /* the resolution to report, in place of the image's own */
    ocr_pdf_text pdf_text;
    /* What the page will be written as. Only two formats matter, since they need the image: a page
     * read for PDF can be written as anything but PNG, and one read for PNG as anything. Such a
     * page keeps its pixels, and its file open. */
    ocr_format format;
    int single_line;        /* the image is one line of text */
    int single_block;       /* read row by row, across any columns */
    int best;               /* the large recogniser reads every line */
    int ignore_orientation; /* leave the pixels as they are stored, whatever EXIF says */
} ocr_read_options;

/* Reads a page; `index` counts from 0. Here and below, `options` may be NULL. */
ocr_status ocr_read_page(ocr_engine *engine, ocr_document *document, int index,
                         const ocr_read_options *options, ocr_page **out, ocr_error *err);

/* A byte for each letter. Alpha is not premultiplied. */
typedef enum {
    OCR_PIXELS_GREY = 1,
    OCR_PIXELS_GREY_ALPHA,
    OCR_PIXELS_RGB,
    OCR_PIXELS_RGBA,
    OCR_PIXELS_BGR,
    OCR_PIXELS_BGRA
} ocr_pixel_format;

/* Reads the caller's pixels, and neither changes nor keeps them. `pixels` is the top row, and
 * `stride` the bytes from a row to the one below: negative for a bottom-up image, 0 for no
 * padding. */
ocr_status ocr_read_pixels(ocr_engine *engine, const void *pixels, int width, int height,
                           ptrdiff_t stride, ocr_pixel_format format,
                           const ocr_read_options *options, ocr_page **out, ocr_error *err);

/* Fails as any read with these options would, whatever its input. */
ocr_status ocr_read_check(ocr_engine *engine, const ocr_read_options *options, ocr_error *err);

/* ---- Pages. Text is UTF-8, and confidence runs from 0 to 1 ---- */

typedef struct {
    const char *file;       /* the path as it was given, or "-" */
    const ocr_error *error; /* NULL, unless a batch could not read the page; it is then empty */
    int number, pages;      /* from 1, and how many the file has: 0 if it could not be opened */
    int ordinal, count;     /* the same among the file's pages that a batch selects */
    int width, height;
    float dpi_x, dpi_y;        /* 0 when unknown */
    int rotation;              /* the clockwise turn that sets it upright: 0, 90, 180 or 270 */
    float rotation_confidence; /* 0 without text */
    float skew;                /* radians that the lines still slope clockwise after that turn */
    size_t block_count, line_count, unread_count;
    double decode_seconds, detect_seconds, recognize_seconds, layout_seconds;
} ocr_page_info;

typedef enum {
    OCR_BLOCK_PARAGRAPH,
    OCR_BLOCK_HEADING,
    OCR_BLOCK_LIST_ITEM,
    OCR_BLOCK_CODE,
    OCR_BLOCK_TABLE,
    OCR_BLOCK_CAPTION,
    OCR_BLOCK_FOOTNOTE,
    OCR_BLOCK_HEADER,
    OCR_BLOCK_FOOTER,
    OCR_BLOCK_FIGURE
} ocr_block_kind;

typedef struct {
    ocr_block_kind kind;
    int level; /* of a heading or list item, from 1 */
    ocr_box box;
    size_t first_line, line_count; /* its run of the page's lines */
    int rows, columns;             /* of a table */
    size_t cell_count;
} ocr_block_info;

typedef struct {
    const char *text; /* "" for an empty cell */
    ocr_box box;
    int row, column; /* of its top left, from 0 */
    int row_span, column_span;
} ocr_cell_info;

typedef enum { OCR_SOURCE_OCR, OCR_SOURCE_PDF } ocr_line_source;

typedef struct {
    const char *text;
    ocr_box box;
    ocr_quad quad;
    float confidence;
    ocr_line_source source;
    const char *script; /* an ISO 15924 code such as "Latn" */
    size_t word_count;
    int block, row; /* from 0, counted over the page; lines side by side share a row */
    bool right_to_left;
} ocr_line_info;

typedef struct {
    const char *text;
    ocr_box box;
    ocr_quad quad;
    float confidence;
} ocr_word_info;

/* Text in a script that no present model reads. See ocr_model_for_script(). */
typedef struct {
    const char *script;
    ocr_box box;
    ocr_quad quad;
} ocr_unread_info;

/* A line for each row and a blank line between blocks, with no newline at the end. */
const char *ocr_page_text(const ocr_page *page);
const ocr_page_info *ocr_page_describe(const ocr_page *page);

/* The parts, in reading order, by indexes from 0. NULL past the end. Take each by its call, never
 * by stepping a pointer, since the structs may grow. */
const ocr_block_info *ocr_page_block(const ocr_page *page, size_t block);
const ocr_cell_info *ocr_page_cell(const ocr_page *page, size_t block, size_t cell);
const ocr_line_info *ocr_page_line(const ocr_page *page, size_t line);
const ocr_word_info *ocr_page_word(const ocr_page *page, size_t line, size_t word);
const ocr_unread_info *ocr_page_unread(const ocr_page *page, size_t index);

void ocr_page_free(ocr_page *page);

/* ---- Writing pages, of one input or many, as one document ---- */

typedef struct ocr_output ocr_output;

typedef struct {
    size_t size; /* sizeof(ocr_output_options) as the caller compiled it */
    /* Takes what the user should know although nothing failed. */
    void (*warn)(void *context, const char *file, const char *message);
    void *warn_context;
    int headers;   /* text and layout: a "==> FILE <==" line before each input */
    int text_only; /* pdf: the invisible text without the image */
} ocr_output_options;

/* The stream need not be seekable. It is borrowed until the output is closed; the caller flushes
 * and closes it. */
ocr_status ocr_output_open(ocr_output **out, FILE *stream, ocr_format format,
                           const ocr_output_options *options, ocr_error *err);
/* The same for a function that takes the bytes, and returns false if it cannot. */
ocr_status ocr_output_open_callback(ocr_output **out,
                                    bool (*write)(void *context, const void *bytes, size_t size),
                                    void *context, ocr_format format,
                                    const ocr_output_options *options, ocr_error *err);
/* The page may be freed afterwards. One with an error is a record in JSON, and is left out of the
 * other formats. */
ocr_status ocr_output_add(ocr_output *output, const ocr_page *page, ocr_error *err);
/* Ends the document and frees the output, also after a failure. */
ocr_status ocr_output_close(ocr_output *output, ocr_error *err);

/* One page as a document in memory. A NUL follows its `*size` bytes; `size` may be NULL. The
 * caller gives them to ocr_free(). */
ocr_status ocr_page_write(const ocr_page *page, ocr_format format, char **out, size_t *size,
                          ocr_error *err);
void ocr_free(void *bytes);

/* ---- Batches: many files on all threads, in order, in bounded memory ---- */

typedef struct {
    const char *path;       /* it is copied before next_input is called again */
    const ocr_error *error; /* a failure already known, to be delivered in its turn; or NULL */
    bool is_stdin;          /* read standard input; `path` only names it */
} ocr_input;

/* Any of the engine's threads may make the calls, but only one at a time makes each. */
typedef struct {
    size_t size; /* sizeof(ocr_batch) as the caller compiled it */
    /* Fills the zeroed `input`, or returns false after the last. It may wait for one. */
    bool (*next_input)(void *context, ocr_input *input);
    /* Borrows each page in turn; every input gives at least one. False ends the batch. */
    bool (*deliver)(void *context, const ocr_page *page);
    void *context;
    const char *pages;  /* of each input, from 1, as "1-3,7" or "5-"; default: all */
    size_t input_count; /* a hint, with which a lone page starts no thread that it does not need */
} ocr_batch;

/* The failures of inputs are in their pages, and are not the batch's. */
ocr_status ocr_read_batch(ocr_engine *engine, const ocr_batch *batch,
                          const ocr_read_options *options, ocr_error *err);

/* Whether ocr_batch takes this as its `pages`. */
bool ocr_ranges_valid(const char *ranges);

/* ---- Models that can be downloaded. An unknown name gives NULL, 0 or false ---- */

const char *ocr_model_name(size_t index); /* from 0; NULL past the end */
const char *ocr_model_scripts(const char *name);
const char *ocr_model_licence(const char *name);
uint64_t ocr_model_size(const char *name); /* in bytes */
bool ocr_model_is_present(const char *name);

/* The model that reads a script (ISO 15924) where the built-in ones do not: one that is present,
 * or else the one to fetch. NULL if there is none. */
const char *ocr_model_for_script(const char *script);
/* In English, such as "Korean" for "Hang". */
const char *ocr_script_name(const char *script);

/* Downloads what is missing or damaged of a model into the user's cache, by running curl. No other
 * call uses the network. `progress` may be NULL; a result other than 0 cancels the download. */
ocr_status ocr_model_fetch(const char *name,
                           int (*progress)(void *context, const char *file, uint64_t received,
                                           uint64_t size),
                           void *context, ocr_error *err);

/* ---- Initial values of the options ---- */

/* clang-format off */
#ifdef __cplusplus
#define OCR_SIZED(type) ([] { type value = {}; value.size = sizeof value; return value; }())
#else
#define OCR_SIZED(type) {.size = sizeof(type)}
#endif
/* clang-format on */
#define OCR_OPTIONS_INIT OCR_SIZED(ocr_options)
#define OCR_READ_OPTIONS_INIT OCR_SIZED(ocr_read_options)
#define OCR_OUTPUT_OPTIONS_INIT OCR_SIZED(ocr_output_options)
#define OCR_BATCH_INIT OCR_SIZED(ocr_batch)

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
