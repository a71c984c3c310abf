#include "detect/tiles.h"

#include "base/util.h"
#include "image/colour.h"

#include <stdlib.h>
#include <string.h>

enum {
    CELL = 8,
    HALO = 32, /* of context around the part that is kept */
    MAX_SIDE = 1024,
    FAINTEST = 10, /* the least difference between levels that may be ink */
    GAP = 8,       /* this many blank rows of cells end a tile */
};

typedef struct {
    uint8_t *busy;
    int width, height;
} cells;

/* A cell is busy if one of its pixels differs from the one two to its right or two above it.
 * Inlined, GCC 12 would join the loops of two rows and then fail to vectorise them. */
OCR_WIDE static void mark_row(uint8_t *restrict changes, const uint8_t *row, const uint8_t *above,
                              size_t size, size_t right)
{
    const uint8_t *beside = row + OCR_MIN(right, size);
    for (size_t i = 0, count = size - OCR_MIN(right, size); i < count; i++) {
        uint8_t low = OCR_MIN(beside[i], above[i]), high = OCR_MAX(beside[i], above[i]);
        low = OCR_MIN(low, row[i]), high = OCR_MAX(high, row[i]);
        changes[i] |= (uint8_t)(high - low) >= FAINTEST;
    }
}

static bool find_busy(cells *map, const ocr_image *image)
{
    size_t channels = (size_t)image->channels, cell_size = CELL * channels;
    map->width = (image->width + CELL - 1) / CELL;
    map->height = (image->height + CELL - 1) / CELL;
    map->busy = calloc((size_t)map->width, (size_t)map->height);
    uint8_t *changes = malloc((size_t)map->width * cell_size);
    for (int row = 0; map->busy && changes && row < map->height; row++) {
        memset(changes, 0, (size_t)map->width * cell_size);
        for (int y = row * CELL; y < OCR_MIN((row + 1) * CELL, image->height); y++)
            mark_row(changes, ocr_pixel(image, 0, y), ocr_pixel(image, 0, OCR_MAX(y - 2, 0)),
                     (size_t)image->width * channels, 2 * channels);
        uint8_t *busy = map->busy + (size_t)row * (size_t)map->width;
        for (size_t column = 0; column < (size_t)map->width; column++)
            for (size_t c = 0; c < channels; c++) {
                uint64_t any; /* a cell's row is one such word for each channel */
                memcpy(&any, changes + column * cell_size + c * sizeof any, sizeof any);
                busy[column] |= any != 0;
            }
    }
    free(changes);
    return map->busy && changes;
}

/* The box around the busy cells in `box`, which is empty without any. */
static ocr_box trimmed(const cells *map, ocr_box box)
{
    ocr_box busy = {box.right, box.bottom, box.left, box.top};
    for (int y = OCR_MAX(box.top, 0); y < OCR_MIN(box.bottom, map->height); y++)
        for (int x = OCR_MAX(box.left, 0); x < OCR_MIN(box.right, map->width); x++)
            if (map->busy[(size_t)y * (size_t)map->width + (size_t)x])
                busy = (ocr_box){OCR_MIN(busy.left, x), OCR_MIN(busy.top, y),
                                 OCR_MAX(busy.right, x + 1), y + 1};
    return busy;
}

static bool is_empty(ocr_box box)
{
    return box.right <= box.left;
}

typedef struct {
    int seen[2], kept[2];
} span;

/* Part `index` of `count` of the cells from `low` to `high`. */
static span part_of(int low, int high, int index, int count, int fixed)
{
    int from = CELL * (low + (int)((int64_t)(high - low) * index / count));
    int to = CELL * (low + (int)((int64_t)(high - low) * (index + 1) / count));
    bool first = index == 0, last = index == count - 1;
    span s = {{from - (first ? DETECT_BORDER : HALO), to + (last ? DETECT_BORDER : HALO)},
              {from - (first ? DETECT_BORDER : 0), to + (last ? DETECT_BORDER : 0)}};
    s.seen[1] = s.seen[0] + (fixed ? fixed : (s.seen[1] - s.seen[0] + 31) / 32 * 32);
    return s;
}

static int parts_for(int cell_count, int fixed)
{
    int side = fixed ? fixed : MAX_SIDE, most = (side - 2 * HALO) / CELL;
    return cell_count * CELL + 2 * DETECT_BORDER <= side ? 1 : (cell_count + most - 1) / most;
}

static bool cover(const cells *map, ocr_box box, int width, int height, detect_tile **tiles,
                  size_t *count)
{
    int across = parts_for(box.right - box.left, width);
    int down = parts_for(box.bottom - box.top, height);
    detect_tile *grown =
        reallocarray(*tiles, *count + (size_t)across * (size_t)down, sizeof *grown);
    if (!grown)
        return false;
    *tiles = grown;
    for (int i = 0; i < across * down; i++) {
        span x = part_of(box.left, box.right, i % across, across, width);
        span y = part_of(box.top, box.bottom, i / across, down, height);
        ocr_box near = {x.kept[0] / CELL - 1, y.kept[0] / CELL - 1, x.kept[1] / CELL + 1,
                        y.kept[1] / CELL + 1};
        if (!is_empty(trimmed(map, near)))
            grown[(*count)++] = (detect_tile){{x.seen[0], y.seen[0], x.seen[1], y.seen[1]},
                                              {x.kept[0], y.kept[0], x.kept[1], y.kept[1]}};
    }
    return true;
}

bool detect_tiles_plan(const ocr_image *image, int width, int height, detect_tile **tiles,
                       size_t *count)
{
    *tiles = NULL;
    *count = 0;
    cells map;
    bool done = find_busy(&map, image);
    /* With a fixed size, a small tile saves nothing. */
    int gap = height ? height / CELL : GAP, top = 0, blank = 0;
    for (int y = 0; done && y < map.height; y++) {
        bool busy = memchr(map.busy + (size_t)y * (size_t)map.width, 1, (size_t)map.width);
        blank = busy ? 0 : blank + 1;
        if (blank != gap && y != map.height - 1)
            continue;
        ocr_box box = trimmed(&map, (ocr_box){0, top, map.width, y + 1});
        done = is_empty(box) || cover(&map, box, width, height, tiles, count);
        top = y + 1;
    }
    free(map.busy);
    return done;
}
