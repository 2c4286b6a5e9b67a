/* A small ray tracer for convex solids on a table. Lengths are millimetres, z is up, colours are linear RGB.
   The structs mirror the dtypes in tracer.py field for field. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "lanes.h"

#define PLANES 32
#define BODIES 64
#define LAMPS 4
#define FAR 1e6f
#define STEP 4e-3f /* moves a ray off the surface it starts on */

typedef struct { float x, y, z; } Vec;

typedef struct {
    Vec origin, u, v, ink;      /* u and v are scaled so that the marks lie within -1..1 */
    int glyph, pips;            /* a glyph of -1 is none */
    float pip_radius, pip_x, pip_y;
    float pip_ring, pip_square; /* the width of a bare ring in each pip, in radii; 1 for square pips */
} Face;

typedef struct {
    float nx[PLANES], ny[PLANES], nz[PLANES], offset[PLANES]; /* faces first, then bevels */
    Vec centre;
    float bound;
    int clipped;                /* also cut by the ellipsoid that `to_ball` maps on the unit ball */
    Vec to_ball[3];
    float rounding;
    int faces, top, glass;
    int bare;                   /* the top face's mark casts its shadow, but is left for the caller to paint */
    int cavity, held;           /* the hollow's index, or -1; the solids it holds follow it */
    Vec colour, absorb, wall_tint;
    float gloss, haze, wear, marble, ior, dimple, backlight;
    Vec grain, speck;           /* the marbling's frequency along each axis; the colour of glitter */
    float veins, glitter, speck_size, bubbles, seam;
    Face face[10];
    float seen, shift_x, shift_y; /* out: pixels that show the top face, and how far refraction moved them */
} Solid;

typedef struct { Vec toward, radiance, irradiance; float cos_outer, cos_inner, spread; } Lamp;

typedef struct {
    Vec eye, right, down, forward;
    float focal, principal_x, principal_y;
    Vec ambient, sky, bounce;
    Lamp lamp[LAMPS];           /* the first casts shadows */
    float texture_map[6], table_gloss;
    float shade_x, shade_y, shade_cell;
    int width, height, texture_size, shade_size, glyph_size, bodies, samples;
    int body[BODIES];
    float body_x[BODIES], body_y[BODIES], body_z[BODIES], body_radius[BODIES];
} Stage;

/* Where on a bare face a pixel lies, and how white paint would look there. */
typedef struct { float u, v; Vec white; } Stencil;

typedef struct {
    const Stage *stage;
    Solid *solid;
    const uint8_t *glyphs;
    const float *texture, *shade;
    float pixel_x, pixel_y;
    int touched;
    Stencil *stencil;
} World;

typedef struct { float enter, leave; int ball_enter, ball_leave; } Span;
typedef struct { Vec normal; int face; float flat; } Surface;
enum Medium { AIR, WALL, HOLLOW };

static inline Vec vec(float x, float y, float z) { return (Vec){x, y, z}; }
static inline Vec grey(float a) { return vec(a, a, a); }
static inline Vec add(Vec a, Vec b) { return vec(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline Vec sub(Vec a, Vec b) { return vec(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline Vec mul(Vec a, Vec b) { return vec(a.x * b.x, a.y * b.y, a.z * b.z); }
static inline Vec scale(Vec a, float k) { return vec(a.x * k, a.y * k, a.z * k); }
static inline Vec along(Vec a, Vec b, float k) { return add(a, scale(b, k)); }
static inline Vec mix(Vec a, Vec b, float k) { return along(a, sub(b, a), k); }
static inline float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline Vec unit(Vec a) { return scale(a, 1 / sqrtf(dot(a, a) + 1e-12f)); }
static inline float clamp01(float a) { return fminf(fmaxf(a, 0), 1); }
static inline Vec mirror(Vec ray, Vec normal) { return along(ray, normal, -2 * dot(ray, normal)); }
static inline Vec apply(const Vec *rows, Vec a) { return vec(dot(rows[0], a), dot(rows[1], a), dot(rows[2], a)); }

static inline float decay(float x) { /* close to exp(-x), and much quicker */
    float k = 1 + x * (0.25f + x * 0.035f);
    k *= k;
    return 1 / (k * k);
}
static inline Vec through(Vec absorb, float mm) {
    return vec(decay(absorb.x * mm), decay(absorb.y * mm), decay(absorb.z * mm));
}
static inline float hash(uint32_t n) {
    n = (n ^ n >> 16) * 0x7feb352du;
    n = (n ^ n >> 15) * 0x846ca68bu;
    return (n >> 8) / 16777216.0f;
}
static inline float wave(float x) { return fabsf(x - floorf(x) - 0.5f) * 4 - 1; }
static inline float blotches(Vec p) { /* 0..1, with features about one unit across */
    float a = wave(p.x * 0.31f + p.z * 0.17f + 0.4f * wave(p.y * 0.23f + p.z * 0.11f));
    float b = wave(p.y * 0.37f - p.z * 0.21f + 0.4f * wave(p.x * 0.19f) + 0.2f * a);
    return 0.5f + 0.25f * (a + b);
}

static inline float marbling(const Solid *s, Vec p) {
    Vec q = mul(p, s->grain);
    float cloud = blotches(q);
    if (s->veins == 0) return cloud;
    return clamp01(0.5f + 0.8f * wave(s->veins * (cloud + 0.25f * blotches(scale(q, 2.7f)))));
}
/* How far p lies from the middle of its cell, in cell widths; FAR in all but `share` of the cells. */
static inline float scattered(Vec p, float share) {
    Vec cell = vec(floorf(p.x), floorf(p.y), floorf(p.z)), off = sub(sub(p, cell), grey(0.5f));
    return hash((int)cell.x * 7919u + (int)cell.y * 104729u + (int)cell.z * 1299709u) < share ? sqrtf(dot(off, off)) : FAR;
}
/* How much of p is covered by glitter, the rim of a bubble, or the seam where a shell's halves meet. */
static inline float flecks(const Solid *s, Vec p) {
    if (s->glitter > 0 && scattered(scale(p, 1 / s->speck_size), s->glitter) < 0.55f) return 0.85f;
    if (s->bubbles > 0 && fabsf(scattered(scale(p, 0.55f), s->bubbles) - 0.42f) < 0.08f) return 0.45f;
    if (s->seam > 0 && fabsf(dot(sub(p, s->centre), vec(s->nx[2], s->ny[2], s->nz[2]))) < 0.2f) return s->seam;
    return 0;
}

static inline Lanes facing(const Solid *s, int first, Vec a) {
    return lanes_at(s->nx + first) * a.x + lanes_at(s->ny + first) * a.y + lanes_at(s->nz + first) * a.z;
}

static inline int cross(const Solid *s, Vec from, Vec ray, Span *span) {
    Lanes enters = all(-FAR), leaves = all(FAR);
    for (int i = 0; i < PLANES; i += LANES) {
        Lanes closing = facing(s, i, ray), gap = lanes_at(s->offset + i) - facing(s, i, from);
        Lanes t = gap / larger(larger(closing, -closing), all(1e-9f));
        Flags inward = closing < all(0);
        enters = choose(inward, larger(enters, -t), enters);
        leaves = choose(inward, leaves, smaller(leaves, t));
    }
    float enter = largest(enters), leave = -largest(-leaves);
    *span = (Span){enter, leave, 0, 0};
    if (enter >= leave || leave <= 0) return 0;
    if (!s->clipped) return 1;
    Vec o = apply(s->to_ball, sub(from, s->centre)), d = apply(s->to_ball, ray);
    float a = dot(d, d), middle = -dot(o, d) / a;
    Vec nearest = along(o, d, middle);
    float inside = 1 - dot(nearest, nearest);
    if (inside <= 0) return 0;
    float half = sqrtf(inside / a);
    if (middle - half > enter) span->enter = middle - half, span->ball_enter = 1;
    if (middle + half < leave) span->leave = middle + half, span->ball_leave = 1;
    return span->enter < span->leave && span->leave > 0;
}

static inline uint64_t bodies_near(const Stage *stage, Vec from, Vec ray) {
    uint64_t near = 0;
    for (int i = 0; i < stage->bodies; i += LANES) {
        Lanes x = lanes_at(stage->body_x + i) - from.x, y = lanes_at(stage->body_y + i) - from.y;
        Lanes z = lanes_at(stage->body_z + i) - from.z, r = lanes_at(stage->body_radius + i);
        Lanes t = larger(x * ray.x + y * ray.y + z * ray.z, all(0));
        near |= (uint64_t)below(x * x + y * y + z * z - t * t, r * r - 0.5f) << i;
    }
    return near;
}

/* The outward normal, bent round the edges as if they were rounded. */
static inline Surface surface_at(const Solid *s, Vec p, int on_ball) {
    if (on_ball) {
        Vec q = apply(s->to_ball, sub(p, s->centre));
        Vec n = along(along(scale(s->to_ball[0], q.x), s->to_ball[1], q.y), s->to_ball[2], q.z);
        return (Surface){unit(n), -1, 0};
    }
    unsigned faces = s->faces < 32 ? (1u << s->faces) - 1 : ~0u;
    unsigned near = 0;
    for (int i = 0; i < s->faces; i += LANES)
        near |= below(all(0), facing(s, i, p) - lanes_at(s->offset + i) + s->rounding) << i & faces;
    if (near && !(near & (near - 1)) && s->faces <= 16) {
        int face = __builtin_ctz(near);
        return (Surface){vec(s->nx[face], s->ny[face], s->nz[face]), face < 10 ? face : -1, 1};
    }
    Vec normal = grey(0);
    float most = 0, sum = 1e-9f;
    int face = -1;
    for (; near; near &= near - 1) {
        int i = __builtin_ctz(near);
        Vec outward = vec(s->nx[i], s->ny[i], s->nz[i]);
        float k = dot(outward, p) - s->offset[i] + s->rounding;
        normal = along(normal, outward, k), sum += k;
        if (k > most) most = k, face = i;
    }
    return (Surface){unit(normal), face < 10 ? face : -1, most / sum};
}

/* How much paint covers p. A pip's hollow bends `normal`. */
static inline float paint_at(const World *w, const Solid *s, int face, Vec p, Vec *normal) {
    if (face < 0 || (s->bare && face == s->top && normal)) return 0;
    const Face *f = &s->face[face];
    Vec local = sub(p, f->origin);
    float u = dot(local, f->u), v = dot(local, f->v), cover = 0;
    if (f->pips) {
        static const int sites[7] = {0, 0020, 0401, 0421, 0505, 0525, 0555}; /* an octal digit for each row */
        int column = (u > f->pip_x / 2) - (u < -f->pip_x / 2), row = (v > f->pip_y / 2) - (v < -f->pip_y / 2);
        if (f->pips == 1) column = row = 0;
        float du = (u - column * f->pip_x) / f->pip_radius, dv = (v - row * f->pip_y) / f->pip_radius;
        float out = f->pip_square ? fmaxf(fabsf(du), fabsf(dv)) : sqrtf(du * du + dv * dv);
        if (out <= 1 && sites[f->pips] >> (3 * row + column + 4) & 1) {
            cover = fabsf(out - 0.55f) >= f->pip_ring / 2;
            if (normal) *normal = unit(along(along(*normal, unit(f->u), -du * s->dimple), unit(f->v), -dv * s->dimple));
        }
    }
    if (cover == 0 && f->glyph >= 0 && fabsf(u) < 1 && fabsf(v) < 1) {
        int n = w->stage->glyph_size, x = (u + 1) * 0.4999f * n, y = (1 - v) * 0.4999f * n;
        cover = w->glyphs[((size_t)f->glyph * n + y) * n + x] / 255.0f;
    }
    if (cover > 0 && s->wear > 0) cover *= 1 - 0.85f * clamp01((s->wear - blotches(scale(p, 1.7f))) * 8);
    return cover;
}

/* What share of the light from `ray` reaches `from`. Shadow rays go straight through plastic. */
static Vec unshaded(const World *w, Vec from, Vec ray) {
    Vec light = grey(1);
    for (uint64_t near = bodies_near(w->stage, from, ray); near; near &= near - 1) {
        const Solid *s = &w->solid[w->stage->body[__builtin_ctzll(near)]];
        Span outer, inner;
        if (!cross(s, from, ray, &outer)) continue;
        if (!s->glass) return grey(0);
        float mm = outer.leave - fmaxf(outer.enter, 0), clear = 0.86f;
        if (s->cavity >= 0 && cross(&w->solid[s->cavity], from, ray, &inner)) {
            mm -= inner.leave - fmaxf(inner.enter, 0);
            for (int k = 1; k <= s->held; k++)
                if (cross(&w->solid[s->cavity + k], from, ray, &inner)) return grey(0);
        } else {
            clear = 0.6f;
        }
        Vec p = along(from, ray, outer.leave);
        clear *= 1 - 0.9f * paint_at(w, s, surface_at(s, p, outer.ball_leave).face, p, NULL);
        light = mul(light, scale(through(s->absorb, mm), clear));
    }
    return light;
}

static inline Vec surroundings(const Stage *stage, Vec ray) {
    if (ray.z < 0) return stage->bounce;
    Vec light = scale(stage->sky, 0.4f + 1.2f * ray.z * blotches(scale(ray, 4)));
    for (int i = 0; i < LAMPS; i++) {
        const Lamp *lamp = &stage->lamp[i];
        float k = dot(ray, lamp->toward) - lamp->cos_outer;
        if (k > 0) light = along(light, lamp->radiance, clamp01(k / (lamp->cos_inner - lamp->cos_outer)));
    }
    return light;
}

static inline Vec light_on(const World *w, Vec p, Vec normal, Vec tint, int shadows) {
    const Stage *stage = w->stage;
    Vec light = mix(stage->bounce, stage->ambient, 0.5f + 0.5f * normal.z);
    for (int i = 1; i < LAMPS; i++)
        light = along(light, stage->lamp[i].irradiance, fmaxf(dot(normal, stage->lamp[i].toward), 0));
    const Lamp *key = &stage->lamp[0];
    float square_on = dot(normal, key->toward);
    Vec reach = tint;
    if (shadows && square_on > 0) /* a broad lamp leaves only a faint shadow */
        reach = mix(unshaded(w, along(p, normal, 0.3f), key->toward), tint, clamp01(key->spread * 4));
    return along(mul(light, tint), mul(key->irradiance, reach), fmaxf(square_on, 0));
}

static inline Vec sample(const float *image, int size, float x, float y) {
    int i = x, j = y;
    const Vec *row = (const Vec *)image + j * size + i;
    return mix(mix(row[0], row[1], x - i), mix(row[size], row[size + 1], x - i), y - j);
}

static inline Vec table_at(const World *w, Vec p, Vec ray) {
    const Stage *stage = w->stage;
    const float *m = stage->texture_map;
    float half = (stage->texture_size - 1.01f) / 2, last = stage->shade_size - 1.01f;
    Vec colour = sample(w->texture, stage->texture_size, (wave(m[0] * p.x + m[1] * p.y + m[2]) + 1) * half,
                        (wave(m[3] * p.x + m[4] * p.y + m[5]) + 1) * half);
    float x = fminf(fmaxf((p.x - stage->shade_x) / stage->shade_cell, 0), last);
    float y = fminf(fmaxf((p.y - stage->shade_y) / stage->shade_cell, 0), last);
    colour = mul(colour, sample(w->shade, stage->shade_size, x, y));
    if (stage->table_gloss > 0) {
        float k = fmaxf(dot(vec(ray.x, ray.y, -ray.z), stage->lamp[0].toward), 0);
        k *= k, k *= k, k *= k, k *= k, k *= k;
        colour = along(colour, stage->lamp[0].irradiance, k * stage->table_gloss);
    }
    return colour;
}

static inline float fresnel(float cosine) {
    float k = 1 - clamp01(cosine), k2 = k * k;
    return 0.04f + 0.96f * k2 * k2 * k;
}

static inline void count_top_face(World *w, Solid *s, Vec p) {
    const Stage *stage = w->stage;
    Vec sight = sub(p, stage->eye);
    float k = stage->focal / dot(sight, stage->forward);
    s->seen += 1;
    s->shift_x += w->pixel_x - (stage->principal_x + k * dot(sight, stage->right));
    s->shift_y += w->pixel_y - (stage->principal_y + k * dot(sight, stage->down));
}

static void fill_stencil(World *w, const Solid *s, Vec p, int on_ball, Vec tint, Vec carry) {
    Surface at = surface_at(s, p, on_ball);
    if (at.face != s->top) return;
    const Face *f = &s->face[s->top];
    Vec local = sub(p, f->origin), light = light_on(w, p, at.normal, tint, !s->glass);
    *w->stencil = (Stencil){dot(local, f->u), dot(local, f->v), mul(carry, light)};
}

static inline Vec opaque_at(World *w, Solid *s, Vec p, Vec ray, int on_ball, Vec tint, float weight, int direct) {
    Surface at = surface_at(s, p, on_ball);
    if (direct && at.face == s->top) count_top_face(w, s, p);
    Vec colour = s->colour;
    if (s->marble > 0) colour = mix(colour, s->absorb, s->marble * marbling(s, p));
    colour = mix(colour, s->speck, flecks(s, p));
    float paint = paint_at(w, s, at.face, p, &at.normal);
    if (paint > 0) colour = mix(colour, s->face[at.face].ink, paint);
    colour = mul(colour, light_on(w, p, at.normal, tint, weight > 0.3f));
    Vec shine = mul(surroundings(w->stage, mirror(ray, at.normal)), tint);
    return mix(colour, shine, s->gloss * fresnel(-dot(ray, at.normal)));
}

/* Follows the refracted ray in a loop, and strong reflections by recursion. `direct` marks the camera's own ray. */
static Vec trace(World *w, Vec from, Vec ray, enum Medium medium, Solid *shell, float weight, int depth, int direct) {
    const Stage *stage = w->stage;
    Vec sum = grey(0), carry = grey(1);
    for (; depth < 12; depth++) {
        Span span;
        Solid *hit = NULL;
        float t = FAR;
        int on_ball = 0, entering = 1;
        if (medium == AIR) {
            if (ray.z < -1e-4f) t = -from.z / ray.z;
            for (uint64_t near = bodies_near(stage, from, ray); near; near &= near - 1) {
                Solid *s = &w->solid[stage->body[__builtin_ctzll(near)]];
                if (cross(s, from, ray, &span) && span.enter > 0 && span.enter < t)
                    t = span.enter, hit = s, on_ball = span.ball_enter;
            }
            if (!hit) return add(sum, mul(carry, t < FAR ? table_at(w, along(from, ray, t), ray) : surroundings(stage, ray)));
            shell = hit, w->touched = 1;
        } else {
            hit = medium == WALL ? shell : &w->solid[shell->cavity];
            if (!cross(hit, from, ray, &span)) break;
            t = span.leave, on_ball = span.ball_leave, entering = 0;
            int first = shell->cavity + (medium == HOLLOW), last = shell->cavity + (medium == HOLLOW ? shell->held : 0);
            for (int i = first; i >= 0 && i <= last; i++)
                if (cross(&w->solid[i], from, ray, &span) && span.enter > 0 && span.enter < t)
                    t = span.enter, hit = &w->solid[i], on_ball = span.ball_enter, entering = 1;
            if (medium == WALL) carry = mul(carry, through(shell->absorb, t));
        }
        Vec p = along(from, ray, t);
        float strength = weight * fmaxf(carry.x, fmaxf(carry.y, carry.z));
        if (hit->bare && direct && entering)
            fill_stencil(w, hit, p, on_ball, medium == AIR ? grey(1) : shell->wall_tint, carry);
        if (!hit->glass) {
            Vec tint = medium == AIR ? grey(1) : shell->wall_tint;
            return add(sum, mul(carry, opaque_at(w, hit, p, ray, on_ball, tint, strength, direct)));
        }

        Surface at = surface_at(hit, p, on_ball);
        Vec normal = entering ? at.normal : scale(at.normal, -1);
        if (hit == shell) {
            if (direct && entering && at.face == hit->top) count_top_face(w, hit, p);
            Vec dimpled = normal;
            float paint = paint_at(w, hit, at.face, p, &dimpled);
            if (paint > 0) {
                Vec tint = entering ? grey(1) : scale(shell->wall_tint, shell->backlight);
                Vec colour = mul(hit->face[at.face].ink, light_on(w, p, dimpled, tint, 0));
                if (entering) colour = along(colour, surroundings(stage, mirror(ray, dimpled)), 0.02f * hit->gloss);
                sum = along(sum, mul(carry, colour), paint), carry = scale(carry, 1 - paint);
                if (paint > 0.97f) return sum;
                if (paint > 0.5f) direct = 0;
            }
            float fleck = flecks(hit, p);
            if (fleck > 0) {
                sum = along(sum, mul(carry, mul(hit->speck, light_on(w, p, normal, grey(1), 0))), fleck);
                carry = scale(carry, 1 - fleck);
            }
            if (entering && hit->haze > 0) {
                float haze = fminf(hit->haze * (0.4f + 1.2f * marbling(hit, p) + 3 * (1 - at.flat)), 0.9f);
                sum = along(sum, mul(carry, mul(hit->colour, light_on(w, p, normal, grey(1), 0))), haze);
                carry = scale(carry, 1 - haze);
            }
        }

        float cosine = -dot(ray, normal);
        if (cosine < 0.02f) normal = unit(along(normal, ray, cosine - 0.02f)), cosine = 0.02f;
        float ratio = medium == WALL ? shell->ior : 1 / shell->ior;
        float cos2 = 1 - ratio * ratio * (1 - cosine * cosine);
        Vec reflected = mirror(ray, normal);
        if (cos2 <= 0) {
            from = along(p, normal, STEP), ray = reflected, direct = 0;
            continue;
        }
        float onward = sqrtf(cos2), share = fresnel(medium == WALL ? onward : cosine);
        Vec shine = strength * share > 0.07f
            ? trace(w, along(p, normal, STEP), reflected, medium, shell, strength * share, depth + 3, 0)
            : mul(surroundings(stage, reflected), medium == AIR ? grey(1) : shell->wall_tint);
        sum = along(sum, mul(carry, shine), share), carry = scale(carry, 1 - share);
        if (strength < 0.02f) break;
        ray = unit(along(scale(ray, ratio), normal, ratio * cosine - onward));
        from = along(p, normal, -STEP);
        medium = medium != WALL ? WALL : hit == shell ? AIR : HOLLOW;
    }
    return along(sum, mul(carry, stage->bounce), 0.4f);
}

/* The light that falls on the table, on a grid. It is noisy: the caller blurs it. */
void shade_table(const Stage *stage, Solid *solids, const uint8_t *glyphs, int rays, Vec *direct, Vec *diffuse) {
    World w = {stage, solids, glyphs, NULL, NULL, 0, 0, 0, NULL};
    int size = stage->shade_size;
    for (int i = 0; i < size * size; i++) {
        Vec p = vec(stage->shade_x + i % size * stage->shade_cell, stage->shade_y + i / size * stage->shade_cell, -0.01f);
        direct[i] = diffuse[i] = grey(0);
        for (int k = 0; k < rays; k++) {
            uint32_t seed = (i * rays + k) * 3;
            Vec jitter = vec(hash(seed) * 2 - 1, hash(seed + 1) * 2 - 1, hash(seed + 2) * 2 - 1);
            Vec to_lamp = unit(along(stage->lamp[0].toward, jitter, stage->lamp[0].spread));
            Vec to_sky = unit(vec(jitter.x, jitter.y, 0.7f + 0.4f * jitter.z));
            direct[i] = along(direct[i], unshaded(&w, p, to_lamp), 1.0f / rays);
            diffuse[i] = along(diffuse[i], unshaded(&w, p, to_sky), 1.0f / rays);
        }
    }
}

static inline Vec look(World *w, float x, float y, int direct) {
    const Stage *s = w->stage;
    Vec ray = along(along(scale(s->forward, s->focal), s->right, x - s->principal_x), s->down, y - s->principal_y);
    w->pixel_x = x, w->pixel_y = y;
    Vec c = trace(w, s->eye, unit(ray), AIR, NULL, 1, 0, direct);
    return vec(fminf(c.x, 4), fminf(c.y, 4), fminf(c.z, 4));
}

static inline int differ(Vec a, Vec b) {
    Vec step = sub(a, b), level = add(a, b);
    return dot(step, step) > 0.02f * dot(level, level) + 1e-4f;
}

/* One ray a pixel, and `samples` more where a solid's pixel differs from its neighbours. */
void render(const Stage *stage, Solid *solids, const uint8_t *glyphs, const float *texture, const float *shade,
            Vec *image, Stencil *stencil, uint8_t *scratch) {
    World w = {stage, solids, glyphs, texture, shade, 0, 0, 0, NULL};
    int width = stage->width, pixels = width * stage->height;
    for (int i = 0; i < pixels; i++) {
        w.touched = 0, w.stencil = stencil + i;
        image[i] = look(&w, i % width, i / width, 1);
        scratch[i] = w.touched;
    }
    for (int i = 0; i < pixels - width; i++)
        for (int j = i + 1; j <= i + width; j += width - 1)
            if ((scratch[i] | scratch[j]) & 1 && differ(image[i], image[j])) scratch[i] |= 2, scratch[j] |= 2;
    for (int i = 0; i < pixels; i++) {
        if (!(scratch[i] & 2)) continue;
        for (int k = 0; k < stage->samples; k++) {
            float turn = 0.4f + 6.2832f * k / stage->samples;
            image[i] = add(image[i], look(&w, i % width + 0.42f * cosf(turn), i / width + 0.42f * sinf(turn), 0));
        }
        image[i] = scale(image[i], 1.0f / (stage->samples + 1));
    }
}
