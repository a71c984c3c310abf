/* Whether a PDF's characters are what its glyphs show. A font may have no mapping to Unicode, or a
 * wrong one. Suspicion is cheap and costs only time: the pixels then decide. */
#include "base/ascii.h"
#include "base/utf8.h"
#include "pipeline/pdf_job.h"

#include <utf8proc.h>

/* Shorter words, such as a formula's, say nothing about their font. */
enum { MIN_WORD = 3, MAX_COMPARED = 96 };
/* The fewest characters from which shares are judged. */
enum { MIN_SAMPLE = 40 };
/* Glyphs for which pdftotext has no character are text if they are of this many kinds. */
enum { MIN_LOST_CODES = 4 };
enum { FIRST_CJK = 0x2E80 };
/* Prose has 30 to 50% vowels and a shuffled alphabet about 20%. Code and formulas, in monospaced
 * or italic fonts, can have as few. */
static const float MIN_VOWELS = 0.23f, MIN_VOWELS_IN_CODE = 0.12f;
/* Subset fonts number their glyphs from "!" on, and Cyrillic taken for Latin-1 is all accents. */
static const float MAX_SIGNS = 0.3f, MAX_ACCENTED = 0.7f;
/* The share of a word's characters that the other reading must have, in order, to be the same. */
static const float MIN_LIKENESS = 0.6f;
/* Our reading speaks against the PDF's only from this confidence. */
static const float MIN_CONFIDENCE = 0.85f;

typedef struct {
    uint32_t lost_codes;
    uint64_t seen[4]; /* a bit for the hash of each word */
    int sampled, signs, latin, vowels, accented, garbled_words, words;
    bool unmapped, technical, suspect;
    int agreeing, differing, unseen;
} face_tally;

static bool is_meaningless(uint32_t c)
{
    utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)c);
    return c == OCR_REPLACEMENT || category == UTF8PROC_CATEGORY_CC ||
           category == UTF8PROC_CATEGORY_CO;
}

/* Ghostscript 10.0 and others map a ligature to its letters with their bytes swapped, so that
 * "first" becomes "昀椀rst". Every ligature begins with one of these three. */
static bool has_swapped_ligature(const char *text)
{
    bool swapped = false, latin = false;
    while (*text) {
        uint32_t c = ocr_utf8_next(&text);
        if (c >= FIRST_CJK && c % 256 != 0 && c != OCR_REPLACEMENT)
            return false;
        swapped |= c % 256 == 0 && ocr_is_among(c / 256, "ftT");
        latin |= ocr_is_ascii_letter(c);
    }
    return swapped && latin;
}

/* A lone symbol with no character is a bullet or part of a formula. Among letters it is a letter
 * that was lost, most often a ligature. */
static bool is_garbled(const char *text)
{
    if (has_swapped_ligature(text))
        return true;
    int lost = 0, letters = 0;
    while (*text) {
        uint32_t c = ocr_utf8_next(&text);
        utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)c);
        lost += is_meaningless(c);
        letters += category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
    }
    return lost >= MIN_WORD || (lost > 0 && letters >= 2);
}

/* Without a mapping, pdftotext takes a code for Latin-1, with which most encodings share only
 * ASCII. TeX's bitmap fonts have a dash at 21, and ß in the place of ÿ. */
static bool has_guessed_code(const char *text)
{
    while (*text) {
        uint32_t c = ocr_utf8_next(&text);
        if (c < ' ' || (c > '~' && c <= UINT8_MAX))
            return true;
    }
    return false;
}

static void tally_word(face_tally *t, const char *text)
{
    if (ocr_utf8_length(text) < MIN_WORD)
        return;
    t->words++;
    t->garbled_words += is_garbled(text);
    /* A few identifiers, over and over, are no sample, and nor is f(x). */
    uint8_t hash = 0;
    for (const char *at = text; *at; at++)
        hash = (uint8_t)(31 * hash + (uint8_t)*at);
    if ((t->seen[hash / 64] >> hash % 64 & 1) || strchr(text, '('))
        return;
    t->seen[hash / 64] |= UINT64_C(1) << hash % 64;
    for (uint32_t before = 0, c; *text; before = c) {
        c = ocr_utf8_next(&text);
        if (c == before) /* leaders and rules */
            continue;
        bool accented = c >= 0xC0 && c <= 0x17F, plain = (c | 32) >= 'a' && (c | 32) <= 'z';
        t->sampled++;
        t->signs += c >= '!' && c <= '&';
        t->latin += plain || accented;
        t->accented += accented;
        t->vowels += accented || (plain && strchr("aeiouy", (int)(c | 32)));
    }
}

static bool is_suspect(const face_tally *t)
{
    float latin = (float)t->latin, vowels = t->technical ? MIN_VOWELS_IN_CODE : MIN_VOWELS;
    return t->unmapped || 4 * t->garbled_words > t->words ||
           (t->sampled >= MIN_SAMPLE && (float)t->signs > MAX_SIGNS * (float)t->sampled) ||
           (t->latin >= MIN_SAMPLE &&
            ((float)t->vowels < vowels * latin || (float)t->accented > MAX_ACCENTED * latin));
}

static bool is_shown(const pdf_job *job, const pdf_span *span, ocr_rect *box)
{
    *box = pdf_span_box(span);
    return span->codes && rect_touch(*box, job->area) &&
           pdf_span_visibility(&job->content, span, *box) == PDF_VISIBLE;
}

/* NULL without memory. */
static face_tally *tally_faces(const pdf_job *job)
{
    face_tally *faces = calloc((size_t)job->content.faces + 1, sizeof *faces);
    if (!faces)
        return NULL;
    for (size_t i = 0; i < job->content.spans.count; i++) {
        const pdf_span *span = &job->content.spans.items[i];
        face_tally *t = &faces[span->face];
        ocr_rect box;
        t->lost_codes |= !span->has_words && is_shown(job, span, &box) ? span->codes : 0;
        t->unmapped = span->unmapped;
        t->technical = span->font.monospace || span->font.italic;
    }
    for (size_t i = 0; i < job->own.count; i++)
        if (job->own.items[i].visibility == PDF_VISIBLE)
            tally_word(&faces[pdf_span_of(job, &job->own.items[i])->face], job->own.items[i].text);
    for (int i = 0; i < job->content.faces; i++)
        faces[i].suspect = is_suspect(&faces[i]);
    return faces;
}

static bool add_region(pdf_job *job, ocr_rect box)
{
    job->needs_fonts = true;
    return PDF_PUSH(&job->regions, box);
}

bool pdf_find_suspects(pdf_job *job)
{
    face_tally *faces = tally_faces(job);
    bool fine = faces;
    for (size_t i = 0; fine && i < job->content.spans.count; i++) {
        const pdf_span *span = &job->content.spans.items[i];
        ocr_rect box;
        const face_tally *t = &faces[span->face];
        bool lost = !span->has_words && __builtin_popcount(t->lost_codes) >= MIN_LOST_CODES;
        if ((t->suspect || lost) && is_shown(job, span, &box))
            fine = add_region(job, box);
    }
    for (size_t i = 0; fine && i < job->own.count; i++) {
        pdf_own_word *word = &job->own.items[i];
        bool kept = word->standing == PDF_TRUSTED;
        if (kept && (faces[pdf_span_of(job, word)->face].suspect || is_garbled(word->text)))
            word->standing = PDF_SUSPECT;
        /* Should an obscured word show after all, it is read like any other. */
        if (word->standing == PDF_SUSPECT || word->visibility == PDF_OBSCURED)
            fine = add_region(job, word->box);
    }
    free(faces);
    return fine;
}

typedef struct {
    uint32_t characters[MAX_COMPARED];
    int count;
} spelling;

static void spell(spelling *s, const char *text)
{
    while (*text && s->count < MAX_COMPARED)
        s->characters[s->count++] = ocr_utf8_next(&text);
}

/* The share of the text in their longest common subsequence. */
static float share_found_in(const char *text, const spelling *other)
{
    spelling own = {.count = 0};
    spell(&own, text);
    int row[MAX_COMPARED + 1] = {0};
    for (int i = 0; i < own.count; i++) {
        for (int j = 0, diagonal = 0; j < other->count; j++) {
            int above = row[j + 1];
            row[j + 1] =
                own.characters[i] == other->characters[j] ? diagonal + 1 : OCR_MAX(above, row[j]);
            diagonal = above;
        }
    }
    return own.count ? (float)row[other->count] / (float)own.count : 1;
}

static bool share_place(ocr_rect a, ocr_rect b)
{
    return rect_area(rect_intersection(a, b)) > 0.4f * OCR_MIN(rect_area(a), rect_area(b));
}

/* What we read in a word's place. Returns the best confidence there, or 0. */
static float read_at(const ocr_page *page, ocr_rect box, spelling *read)
{
    float confidence = 0;
    for (const ocr_line *line = page->lines; line < page->lines + page->line_count; line++) {
        if (!rect_touch(rect_around(&line->quad), box))
            continue;
        for (size_t i = 0; i < line->word_count; i++) {
            if (share_place(rect_around(&line->words[i].quad), box)) {
                spell(read, line->words[i].text);
                confidence = OCR_MAX(confidence, line->words[i].confidence);
            }
        }
    }
    return confidence;
}

static void judge_suspects(pdf_job *job, face_tally *faces)
{
    pdf_own_word *end = job->own.items + job->own.count;
    for (pdf_own_word *word = job->own.items; word < end; word++) {
        if (word->standing != PDF_SUSPECT)
            continue;
        face_tally *t = &faces[pdf_span_of(job, word)->face];
        spelling read = {.count = 0};
        float confidence = read_at(job->page, word->box, &read);
        float likeness = share_found_in(word->text, &read);
        if (likeness >= MIN_LIKENESS)
            t->agreeing++;
        else
            *(confidence >= MIN_CONFIDENCE ? &t->differing : &t->unseen) += 1;
        bool guessed = t->unmapped && likeness < 1 && has_guessed_code(word->text);
        word->mismapped = confidence > 0 && (guessed || is_garbled(word->text));
        if (word->mismapped)
            word->standing = PDF_DROPPED;
    }
    for (pdf_own_word *word = job->own.items; word < end; word++) {
        if (word->standing != PDF_SUSPECT)
            continue;
        const face_tally *t = &faces[pdf_span_of(job, word)->face];
        bool doubtful = t->unmapped || 2 * t->garbled_words > t->words;
        bool sound = t->agreeing >= t->differing + (doubtful ? t->unseen : 0);
        word->standing = sound ? PDF_TRUSTED : PDF_DROPPED;
        word->misreadable = true;
    }
}

/* A word that we read in the place of a dropped one also holds the parts of it that are in other
 * fonts, such as the comma after a bold word. */
static void drop_other_parts(pdf_job *job, ocr_rect read)
{
    pdf_own_word *end = job->own.items + job->own.count;
    bool replaces = false;
    for (const pdf_own_word *word = job->own.items; word < end; word++)
        replaces |= word->mismapped && share_place(word->box, read);
    for (pdf_own_word *word = job->own.items; replaces && word < end; word++)
        if (word->misreadable && share_place(word->box, read))
            word->standing = PDF_DROPPED;
}

/* Other words in the same place are a scan's own, under a typed stamp or watermark. */
static bool is_new(const pdf_job *job, const ocr_word *word)
{
    ocr_rect box = rect_around(&word->quad);
    spelling own = {.count = 0};
    for (size_t i = 0; i < job->own.count; i++) {
        const pdf_own_word *other = &job->own.items[i];
        if (other->standing != PDF_TRUSTED || !share_place(other->box, box))
            continue;
        if (other->misreadable)
            return false;
        spell(&own, other->text);
    }
    return share_found_in(word->text, &own) < MIN_LIKENESS;
}

static bool has_trusted_text(const pdf_job *job, ocr_rect box)
{
    float covered = 0;
    for (size_t i = 0; i < job->own.count; i++)
        if (job->own.items[i].standing == PDF_TRUSTED)
            covered += rect_area(rect_intersection(job->own.items[i].box, box));
    return covered > rect_area(box) / 2;
}

bool pdf_settle_words(pdf_job *job)
{
    ocr_page *page = job->page;
    if (job->own.count == 0)
        return true;
    if (job->needs_fonts) {
        face_tally *faces = tally_faces(job);
        if (!faces)
            return false;
        judge_suspects(job, faces);
        free(faces);
        for (const ocr_line *line = page->lines; line < page->lines + page->line_count; line++)
            for (size_t i = 0; i < line->word_count; i++)
                drop_other_parts(job, rect_around(&line->words[i].quad));
    }
    size_t kept = 0;
    for (size_t i = 0; i < page->unread_count; i++)
        if (!has_trusted_text(job, rect_around(&page->unread[i].quad)))
            page->unread[kept++] = page->unread[i];
    page->unread_count = kept;
    return pdf_filter_words(page, is_new, job);
}
