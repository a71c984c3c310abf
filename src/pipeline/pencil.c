#include "pipeline/pencil.h"

#include "base/util.h"

#include <string.h>

static float miss(pencil p, const pencil_ray *ray)
{
    return ray->tilt - (p.tilt - p.convergence * ray->crossing);
}

/* Least squares, reweighted by Cauchy's function at a scale that shrinks to the error. */
float pencil_fit(const pencil_ray *rays, size_t count, float error, pencil *out)
{
    enum { ROUNDS = 10 };
    const float prior = 1e-3f; /* rays that all cross in one place are taken to be parallel */
    *out = (pencil){0};
    for (int round = ROUNDS; round >= 0; round--) {
        float scale = error * powf(1.5f, (float)round), n = 0, x = 0, y = 0, xx = 0, xy = 0;
        for (const pencil_ray *r = rays; r < rays + count; r++) {
            float off = miss(*out, r) / scale, weight = r->weight / (1 + off * off);
            n += weight, x += weight * r->crossing, y += weight * r->tilt;
            xx += weight * r->crossing * r->crossing, xy += weight * r->crossing * r->tilt;
        }
        out->convergence = (x * y - n * xy) / (n * xx - x * x + prior * n * n);
        out->tilt = (y + out->convergence * x) / n;
    }
    float all = 0, agreeing = 0;
    for (const pencil_ray *r = rays; r < rays + count; r++) {
        all += r->weight;
        agreeing += fabsf(miss(*out, r)) < 2 * error ? r->weight : 0;
    }
    return agreeing / all;
}

/* A pair counts less with the distance between its lines, and nothing from two errors on. */
static float count_pairs(const pencil_marks *marks, pencil p)
{
    enum { MAX_BINS = 2048, SPREAD = 4 };
    const float extent = 2, min_depth = 0.1f;
    float counts[MAX_BINS + SPREAD], pairs = 0;
    float bins = fminf(2 * extent / marks->error, MAX_BINS);
    const ocr_point *at = marks->points;
    for (size_t kind = 0; kind < marks->kinds; kind++) {
        memset(counts, 0, ((size_t)bins + SPREAD) * sizeof *counts);
        for (size_t i = 0; i < marks->count; i++, at++) {
            float crossing =
                (at->x - p.tilt * at->y) / OCR_MAX(1 - p.convergence * at->y, min_depth);
            float place = OCR_CLAMP((crossing + extent) / (2 * extent), 0, 1) * bins;
            float *c = counts + (int)place, share = place - (float)(int)place;
            pairs +=
                ((1 - share) * c[0] + (2 - share) * c[1] + (1 + share) * c[2] + share * c[3]) / 2;
            c[1] += 1 - share, c[2] += share;
        }
    }
    return pairs;
}

/* On a grid, and then on a finer one. One straight margin leaves the vanishing point anywhere on
 * its line, so a pencil counts for less the farther it is from the first. */
float pencil_align(const pencil_marks *marks, float reach, pencil *p)
{
    enum { STEPS = 8, FINER = 4 };
    const float penalty = 0.2f; /* at the edge of the reach */
    const pencil first = *p;
    float best = 0, step = reach / STEPS;
    for (int level = 0; level < 2; level++) {
        const pencil middle = *p;
        int steps = level ? FINER : STEPS;
        for (int i = -steps; i <= steps; i++)
            for (int j = -steps; j <= steps; j++) {
                /* Most marks are within half a unit of the axis, and show a convergence less. */
                pencil trial = {middle.tilt + step * (float)i,
                                middle.convergence + 2 * step * (float)j};
                float off =
                    hypotf(trial.tilt - first.tilt, (trial.convergence - first.convergence) / 2) /
                    reach;
                float value = (count_pairs(marks, trial) + 1) / (1 + penalty * off * off);
                if (value > best)
                    best = value, *p = trial;
            }
        step /= FINER;
    }
    return best;
}
