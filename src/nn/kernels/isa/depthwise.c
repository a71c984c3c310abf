#include "nn/kernels/isa/isa.h"

enum { PIXELS = 8 }; /* independent sums, enough to hide the latency of a multiply-add */

/* One vector of channels, `count` of them real, for neighbouring pixels. */
INLINE void group(const nn_depthwise *d, size_t x, size_t channel, int pixels, size_t count)
{
    size_t padded = nn_round_up(d->channels, NN_MAX_LANES), step = d->step;
    vec sum[PIXELS], low, high;
    UNROLL
    for (int i = 0; i < pixels; i++)
        sum[i] = vec_load(d->bias + channel);
    for (size_t tap = 0; tap < d->taps; tap++) {
        const float *in = d->in + d->offsets[tap] / sizeof(float) + x * step + channel;
        vec weight = vec_load(d->weights + tap * padded + channel);
        UNROLL
        for (int i = 0; i < pixels; i++)
            sum[i] = vec_fma(vec_load_part(in + (size_t)i * step, count), weight, sum[i]);
    }
    clamp_limits(d->activation, &low, &high);
    size_t channels = d->channels;
    float *out = d->out + x * channels + channel;
    UNROLL
    for (int i = 0; i < pixels; i++)
        vec_store_part(out + (size_t)i * channels, vec_clamp(sum[i], low, high), count);
}

INLINE void all_channels(const nn_depthwise *d, size_t x, int pixels)
{
    size_t channel = 0;
    for (; channel + LANES <= d->channels; channel += LANES)
        group(d, x, channel, pixels, LANES);
    if (channel < d->channels)
        group(d, x, channel, pixels, (d->channels - channel) % LANES);
}

void KERNEL(depthwise)(const nn_depthwise *row)
{
    if (row->pixels < PIXELS)
        for (size_t x = 0; x < row->pixels; x++)
            all_channels(row, x, 1);
    else /* the last group may overlap the one before it */
        for (size_t x = 0; x < row->pixels; x += PIXELS)
            all_channels(row, OCR_MIN(x, row->pixels - PIXELS), PIXELS);
    finish_activation(row->activation, row->out, row->pixels, row->channels, row->channels);
}

INLINE void largest_of(nn_depthwise d, size_t taps)
{
    for (size_t x = 0; x < d.pixels; x++, d.in += d.step, d.out += d.channels)
        for (size_t channel = 0; channel < d.channels; channel += LANES) {
            const float *in = d.in + channel;
            size_t count = d.channels - channel;
            vec most = vec_load_part(in + d.offsets[0] / sizeof(float), count);
            for (size_t tap = 1; tap < taps; tap++)
                most = vec_max(most, vec_load_part(in + d.offsets[tap] / sizeof(float), count));
            vec_store_part(d.out + channel, most, count);
        }
}

void KERNEL(max_pool)(const nn_depthwise *row)
{
    if (row->taps == 4)
        largest_of(*row, 4);
    else
        largest_of(*row, row->taps);
}
