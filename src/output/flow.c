#include "output/flow.h"

#include "base/ascii.h"
#include "base/utf8.h"
#include "base/util.h"
#include "layout/words.h"
#include "output/escape.h"
#include "page/script.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

/* Between the sizes of the two parts of a paragraph. */
static const float MAX_SIZE_RATIO = 1.15f;
/* Pages that state no resolution are taken to have the same one. */
static const float DEFAULT_DPI = 300;
enum { MAX_INTERRUPTIONS = 24 /* items between the two parts */ };

/* East Asian text has no spaces, not even where a row was broken. */
static bool is_wide(uint32_t c)
{
    return utf8proc_charwidth((utf8proc_int32_t)c) == 2 && !ocr_script_is(ocr_script_of(c), "Hang");
}

static bool starts_link(const char *word)
{
    word += strspn(word, "(<[\"");
    return !strncmp(word, "http:", 5) || !strncmp(word, "https:", 6) || !strncmp(word, "www.", 4);
}

static bool ends_in_link(const char *text)
{
    const char *space = strrchr(text, ' ');
    return starts_link(space ? space + 1 : text);
}

/* Whether a web address goes on after its row's `last` character. It may well end with a slash or
 * a full stop, so the rest must then look like a path. */
static bool link_goes_on(uint32_t last, const char *next)
{
    const char *mark = next + strcspn(next, " /=_.");
    bool path = ocr_is_among((uint8_t)*mark, "/=_") ||
                (*mark == '.' && mark > next + 1 && ocr_is_ascii_letter((uint8_t)mark[1]));
    return !starts_link(next) &&
           (ocr_is_among(last, "&=_#") || (path && ocr_is_among(last, "/.:?")));
}

/* Puts text that wraps to `next`, and what takes the place of the break. */
static void put_wrapped(FILE *stream, const char *text, const char *next)
{
    uint32_t before = 0, last = 0;
    const char *end = text, *start = text;
    while (*end) {
        before = last;
        start = end;
        last = ocr_utf8_next(&end);
    }
    bool hyphen = (last == '-' || last == 0xAD || last == 0x2010) && before && before != ' ';
    bool link = ends_in_link(text);
    bool broken =
        hyphen && !link && layout_starts_lowercase(next) && !(before >= '0' && before <= '9');
    fwrite(text, 1, (size_t)((broken ? start : end) - text), stream);
    if (broken)
        fputc(OUTPUT_END_HYPHEN, stream);
    else if (!hyphen && !(link && link_goes_on(last, next)) &&
             !(is_wide(last) && is_wide(ocr_utf8_next(&next))))
        fputc(' ', stream);
}

static char *text_of(const ocr_line *lines, size_t count, bool one_line)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    bool done = stream != NULL;
    for (const ocr_line *line = lines; done && line < lines + count; line++) {
        char *plain = output_plain(line->text);
        bool last = line + 1 == lines + count, ends_row = !last && line[1].row != line->row;
        if (!(done = plain != NULL))
            break;
        if (ends_row && (line->wraps || one_line))
            put_wrapped(stream, plain, line[1].text);
        else
            fprintf(stream, "%s%s", plain, last ? "" : ends_row ? "\n" : " ");
        free(plain);
    }
    if (stream && fclose(stream) == 0 && done)
        return text;
    free(text);
    return NULL;
}

output_item *output_flow_append(output_flow *flow, const ocr_page *page, const ocr_block *block)
{
    if (flow->count == flow->room) {
        output_item *items = reallocarray(flow->items, 2 * flow->room + 16, sizeof *items);
        if (!items)
            return NULL;
        flow->items = items;
        flow->room = 2 * flow->room + 16;
    }
    output_item *item = &flow->items[flow->count++];
    *item = (output_item){.block = *block, .page = page->number};
    item->block.cells = NULL;
    item->block.cell_count = item->block.rows = 0;
    item->block.font.size /= page->image.dpi_y > 0 ? page->image.dpi_y : DEFAULT_DPI;
    return item;
}

static bool floats(ocr_block_kind kind)
{
    return kind != OCR_BLOCK_PARAGRAPH && kind != OCR_BLOCK_HEADING &&
           kind != OCR_BLOCK_LIST_ITEM && kind != OCR_BLOCK_CODE;
}

/* The paragraph or list item that the last item carries on, if any. */
static output_item *unfinished_before(output_flow *flow)
{
    output_item *own = &flow->items[flow->count - 1], *before = own;
    do {
        if (before == flow->items || own - before > MAX_INTERRUPTIONS)
            return NULL;
    } while (floats((--before)->block.kind));
    const ocr_block *a = &before->block, *b = &own->block;
    if (b->kind != OCR_BLOCK_PARAGRAPH ||
        (a->kind != OCR_BLOCK_PARAGRAPH && a->kind != OCR_BLOCK_LIST_ITEM) ||
        (!b->new_zone && before + 1 == own) || (unsigned)(own->page - before->page) > 1 ||
        fmaxf(a->font.size, b->font.size) > MAX_SIZE_RATIO * fminf(a->font.size, b->font.size) ||
        layout_ends_sentence(before->text))
        return NULL;
    if (layout_starts_lowercase(own->text))
        return a->fills || a->line_count == 1 ? before : NULL;
    bool prose = !strchr(before->text, '\n') && !strchr(own->text, '\n') &&
                 (b->line_count > 1 || layout_ends_sentence(own->text));
    return prose && a->fills && !b->indented ? before : NULL;
}

static bool join_paragraph(output_flow *flow)
{
    output_item *own = &flow->items[flow->count - 1], *before = unfinished_before(flow);
    if (!before)
        return true;
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return false;
    put_wrapped(stream, before->text, own->text);
    fputs(own->text, stream);
    if (fclose(stream) != 0) {
        free(text);
        return false;
    }
    /* A figure or a table goes to the nearer end of the paragraph that it interrupted. */
    bool floats_first = strlen(before->text) < strlen(own->text) && before->page == own->page;
    for (const output_item *item = before + 1; item < own; item++)
        floats_first &= item->block.kind != OCR_BLOCK_FOOTNOTE;
    free(before->text);
    free(own->text);
    before->text = text;
    before->page = own->page;
    before->block.fills = own->block.fills;
    before->block.line_count += own->block.line_count;
    flow->count--;
    if (floats_first && before->block.kind == OCR_BLOCK_PARAGRAPH) {
        output_item paragraph = *before;
        memmove(before, before + 1, (size_t)(own - before - 1) * sizeof *before);
        own[-1] = paragraph;
    }
    return true;
}

static bool differ_in_digits_alone(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

/* A page alone cannot tell a bold running head from a heading, but the pages before it can. Left
 * and right pages may have their own. */
static void find_running_head(output_flow *flow, const ocr_page *page)
{
    output_item *own = &flow->items[flow->count - 1];
    own->opens_page = true;
    if (page->block_count < 2 ||
        page->blocks->font.size > MAX_SIZE_RATIO * page->blocks[1].font.size ||
        (own->block.kind != OCR_BLOCK_PARAGRAPH && own->block.kind != OCR_BLOCK_HEADING) ||
        layout_names_section(page->lines))
        return;
    for (output_item *item = own;
         item > flow->items && (unsigned)(own->page - (--item)->page) <= 2;) {
        if (item->opens_page && differ_in_digits_alone(item->text, own->text) &&
            own->block.line_count <= 2)
            own->block.kind = OCR_BLOCK_HEADER;
    }
}

static bool add_page(output_flow *flow, const ocr_page *page)
{
    const ocr_block *end = page->block_count ? page->blocks + page->block_count : page->blocks;
    for (const ocr_block *block = page->blocks; block != end; block++) {
        if (block->kind == OCR_BLOCK_TABLE) {
            if (!output_flow_add_table(flow, page, block))
                return false;
            continue;
        }
        output_item *item = output_flow_append(flow, page, block);
        if (!item)
            return false;
        const ocr_line *lines = page->lines + block->first_line;
        size_t count = block->line_count;
        while (block->kind == OCR_BLOCK_CODE && block + 1 != end &&
               block[1].kind == OCR_BLOCK_CODE && !block[1].new_zone)
            count += (++block)->line_count;
        bool one_line = block->kind == OCR_BLOCK_HEADING || block->kind == OCR_BLOCK_CAPTION;
        item->heading = layout_describe_heading(lines, item->block.font);
        item->text = block->kind == OCR_BLOCK_CODE ? output_listing(page, lines, count)
                                                   : text_of(lines, count, one_line);
        if (item->text && lines == page->lines)
            find_running_head(flow, page);
        if (!item->text || !join_paragraph(flow))
            return false;
    }
    return flow->tables > 0 || output_flow_add_rows(flow, page);
}

static void free_cells(ocr_block *table)
{
    for (size_t i = 0; i < table->cell_count; i++)
        free(table->cells[i].text);
    free(table->cells);
}

static ocr_status flush(ocr_writer *writer, output_flow_writer *write, ocr_error *err)
{
    output_flow *flow = writer->state;
    ocr_status status = flow->file ? write(writer, flow, err) : OCR_OK;
    for (size_t i = 0; i < flow->count; i++) {
        free(flow->items[i].text);
        free_cells(&flow->items[i].block);
    }
    free_cells(&flow->rows);
    free(flow->items);
    free(flow->file);
    *flow = (output_flow){.written = flow->written, .state = flow->state};
    return status;
}

/* Forgets an item that a failure left unfinished. */
static ocr_status fail(output_flow *flow, ocr_error *err)
{
    if (flow->count > 0 && flow->items[flow->count - 1].block.kind != OCR_BLOCK_TABLE &&
        !flow->items[flow->count - 1].text)
        flow->count--;
    return ocr_no_memory(err);
}

ocr_status output_flow_page(ocr_writer *writer, const ocr_source *source, const ocr_page *page,
                            output_flow_writer *write, ocr_error *err)
{
    if (!writer->state && !(writer->state = calloc(1, sizeof(output_flow))))
        return ocr_no_memory(err);
    output_flow *flow = writer->state;
    ocr_status status = writer->new_input ? flush(writer, write, err) : OCR_OK;
    if (status != OCR_OK)
        return status;
    if ((!flow->file && !(flow->file = strdup(source->file))) || !add_page(flow, page))
        return fail(flow, err);
    return source->last ? flush(writer, write, err) : OCR_OK;
}

ocr_status output_flow_end(ocr_writer *writer, output_flow_writer *write, ocr_error *err)
{
    ocr_status status = writer->state ? flush(writer, write, err) : OCR_OK;
    free(writer->state);
    return status;
}
