/* Part of vec.h: the compiler's generic vectors, on any processor. */
#define FLOAT_ROWS 4
#define FLOAT_VECTORS 2
#define BYTE_ROWS 4
#define BYTE_VECTORS 2
#define BYTE_OFFSET 0
#define UNFUSED

INLINE vec vec_fma(vec a, vec b, vec c)
{
    return a * b + c;
}

INLINE vec vec_min(vec a, vec b)
{
    return vec_select(a < b, a, b);
}

INLINE vec vec_max(vec a, vec b)
{
    return vec_select(a > b, a, b);
}

/* Adding 1.5 * 2^23 leaves the rounded value in the fraction's bits. */
INLINE ivec vec_round(vec v)
{
    vec magic = vec_set(0x1.8p23f);
    return (ivec)(vec_min(vec_max(v, vec_set(-0x1p22f)), vec_set(0x1p22f)) + magic) - (ivec)magic;
}

INLINE ivec bytes_load(const uint8_t *at)
{
    return (ivec){at[0], at[1], at[2], at[3]};
}

INLINE void bytes_store(uint8_t *at, ivec v)
{
    ivec saturated = (v & (v > 0)) | (v > 255);
    for (int i = 0; i < LANES; i++)
        at[i] = (uint8_t)saturated[i];
}

INLINE void bytes_store_two(uint8_t *at, ivec first, ivec second)
{
    bytes_store(at, first);
    bytes_store(at + LANES, second);
}

INLINE ivec bytes_spread(const uint8_t *at)
{
    return ivec_set(four_bytes(at));
}

INLINE ivec bytes_dot(ivec sum, ivec a, ivec w)
{
    typedef uint16_t uwords __attribute__((vector_size(sizeof(ivec))));
    wvec even = (wvec)((uwords)a & 255) * ((wvec)((uwords)w << 8) >> 8);
    wvec odd = (wvec)((uwords)a >> 8) * ((wvec)w >> 8);
    ivec pairs = (ivec)(even + odd);
    return sum + (pairs >> 16) + ((ivec)((uvec)pairs << 16) >> 16);
}
