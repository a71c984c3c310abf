/* The page with an outline around each block, cell, line and word, to see what was found. */
#include "base/util.h"
#include "output/writer.h"

#include <limits.h>
#include <stb_easy_font.h>
#include <stb_image_write.h>
#include <stdlib.h>

typedef struct {
    uint8_t red, green, blue;
} colour;

typedef struct {
    colour *pixels;
    int width, height;
} canvas;

static const colour line_colour = {0, 90, 255}, unread_colour = {230, 0, 0};

static const colour block_colours[] = {
    [OCR_BLOCK_PARAGRAPH] = {130, 130, 130}, [OCR_BLOCK_HEADING] = {200, 0, 60},
    [OCR_BLOCK_LIST_ITEM] = {0, 130, 130},   [OCR_BLOCK_CODE] = {90, 60, 200},
    [OCR_BLOCK_TABLE] = {200, 0, 200},       [OCR_BLOCK_CAPTION] = {170, 110, 0},
    [OCR_BLOCK_FOOTNOTE] = {110, 130, 0},    [OCR_BLOCK_HEADER] = {120, 80, 50},
    [OCR_BLOCK_FOOTER] = {120, 80, 50},      [OCR_BLOCK_FIGURE] = {0, 120, 60}};

static colour word_colour(float confidence)
{
    if (confidence >= 0.9f)
        return (colour){0, 170, 60};
    return confidence >= 0.6f ? (colour){255, 150, 0} : (colour){230, 0, 0};
}

static void fill(canvas *c, ocr_box box, colour ink)
{
    for (int y = OCR_MAX(box.top, 0); y < OCR_MIN(box.bottom, c->height); y++) {
        for (int x = OCR_MAX(box.left, 0); x < OCR_MIN(box.right, c->width); x++)
            c->pixels[(size_t)y * (size_t)c->width + (size_t)x] = ink;
    }
}

static void draw_dot(canvas *c, ocr_point at, int size, colour ink)
{
    int left = (int)lroundf(at.x - (float)size / 2), top = (int)lroundf(at.y - (float)size / 2);
    fill(c, (ocr_box){left, top, left + size, top + size}, ink);
}

/* The outline runs `margin` pixels outside the quad. */
static void draw_quad(canvas *c, const ocr_quad *quad, float margin, int pen, colour ink)
{
    ocr_point corners[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = quad->p[i];
        for (int side = 1; side <= 3; side += 2) {
            ocr_point neighbour = quad->p[(i + side) % 4];
            corners[i] = ocr_step(corners[i], ocr_minus(quad->p[i], neighbour),
                                  margin / fmaxf(ocr_distance(quad->p[i], neighbour), 1));
        }
    }
    for (int i = 0; i < 4; i++) {
        ocr_point edge = ocr_minus(corners[(i + 1) % 4], corners[i]);
        int steps = (int)fmaxf(fabsf(edge.x), fabsf(edge.y)) + 1;
        for (int step = 0; step <= steps; step++)
            draw_dot(c, ocr_step(corners[i], edge, (float)step / (float)steps), pen, ink);
    }
}

static int pen_for(const ocr_quad *line)
{
    float height = ocr_distance(line->p[0], line->p[3]);
    return OCR_CLAMP((int)(height / 20), 1, 8);
}

static void draw_box(canvas *c, ocr_box b, int margin, int pen, colour ink)
{
    ocr_quad quad = {{{b.left, b.top}, {b.right, b.top}, {b.right, b.bottom}, {b.left, b.bottom}}};
    draw_quad(c, &quad, (float)margin, pen, ink);
}

/* White on a tab beside the box, or above it where there is no room. stb gives the letters as
 * rectangles. */
static void draw_label(canvas *c, char *text, ocr_box box, colour ink)
{
    enum { HEIGHT = 11, MAX_STROKES = 128 };
    struct {
        float x, y, z;
        uint8_t colour[4];
    } corners[MAX_STROKES][4];
    int scale = OCR_MAX(1, c->width / 800);
    int width = (stb_easy_font_width(text) + 2) * scale;
    bool beside = box.right + width <= c->width;
    int left = beside ? box.right : OCR_MAX(box.right - width, 0),
        top = OCR_MAX(box.top - (beside ? 0 : HEIGHT * scale), 0);
    fill(c, (ocr_box){left, top, left + width, top + HEIGHT * scale}, ink);
    int count = stb_easy_font_print(2, 1, text, NULL, corners, sizeof corners);
    for (int i = 0; i < count; i++)
        fill(c,
             (ocr_box){left + scale * corners[i][0].x, top + scale * corners[i][0].y,
                       left + scale * corners[i][2].x, top + scale * corners[i][2].y},
             (colour){255, 255, 255});
}

static void draw_block(canvas *c, const ocr_block *block, int pen)
{
    colour ink = block_colours[block->kind];
    int margin = block->kind == OCR_BLOCK_TABLE ? 0 : 5 * pen;
    char label[32];
    draw_box(c, block->box, margin, pen, ink);
    for (size_t i = 0; i < block->cell_count; i++)
        draw_box(c, block->cells[i].box, 0, pen, ink);
    snprintf(label, sizeof label, block->level ? "%s %d" : "%s", ocr_block_kind_text(block->kind),
             block->level);
    if (block->kind != OCR_BLOCK_PARAGRAPH)
        draw_label(c, label,
                   (ocr_box){.top = block->box.top - margin, .right = block->box.right + margin},
                   ink);
}

static void draw_line(canvas *c, const ocr_line *line)
{
    int pen = pen_for(&line->quad);
    draw_quad(c, &line->quad, 2 * (float)pen, pen, line_colour);
    for (size_t i = 0; i < line->word_count; i++)
        draw_quad(c, &line->words[i].quad, 0, pen, word_colour(line->words[i].confidence));
}

static void draw_unread(canvas *c, const ocr_unread *unread)
{
    char label[32];
    const ocr_point *p = unread->quad.p;
    snprintf(label, sizeof label, "unread %s", unread->script.code);
    draw_quad(c, &unread->quad, 0, pen_for(&unread->quad), unread_colour);
    draw_label(c, label, (ocr_box){.top = (int)p[1].y, .right = (int)p[1].x}, unread_colour);
}

static void put_bytes(void *stream, void *bytes, int size)
{
    fwrite(bytes, 1, (size_t)size, stream);
}

static ocr_status write_page(ocr_writer *writer, const ocr_source *source, const ocr_page *page,
                             ocr_error *err)
{
    (void)source;
    const ocr_image *image = &page->image;
    size_t count = (size_t)image->width * (size_t)image->height;
    if (writer->pages_written)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED, "a PNG holds one page");
    /* The encoder counts in int, and doubles its buffer as it grows. */
    if (count * sizeof(colour) + (size_t)image->height > INT_MAX / 3)
        return ocr_fail(err, OCR_ERR_LIMIT, "the image is too large to write as PNG");

    canvas c = {calloc(count, sizeof(colour)), image->width, image->height};
    if (!c.pixels)
        return ocr_no_memory(err);
    size_t step = image->channels == 3;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *from = image->pixels + i * (size_t)image->channels;
        c.pixels[i] = (colour){from[0], from[step], from[2 * step]};
    }
    for (size_t i = 0; i < page->line_count; i++)
        draw_line(&c, &page->lines[i]);
    for (size_t i = 0; i < page->block_count; i++)
        draw_block(&c, &page->blocks[i], pen_for(&page->lines[page->blocks[i].first_line].quad));
    for (size_t i = 0; i < page->unread_count; i++)
        draw_unread(&c, &page->unread[i]);
    int done = stbi_write_png_to_func(put_bytes, writer->stream, c.width, c.height, 3, c.pixels, 0);
    free(c.pixels);
    return done ? OCR_OK : ocr_no_memory(err);
}

const output_format output_png = {
    .info = {.name = "png", .suffix = ".png", .binary = true, .needs_pixels = true},
    .page = write_page};
