// Surrounds a fragment shader in which each place where GLSL leaves the result open, a site, asks
// for its answer here. The first answer is a harmless number. The second, which the sites from
// qfx_sites.x up to qfx_sites.y give, is what else a GPU may come up with: mostly a NaN.

// z is whether a NaN in the picture is shown.
uniform vec3 qfx_sites;
// A NaN, 0 and 1, which the compiler must not know.
uniform vec3 qfx_numbers;

bool qfx_is_second(float site) { return site >= qfx_sites.x && site < qfx_sites.y; }

float qfx_unset(float site) { return qfx_is_second(site) ? 1.37 : 0.0; }

float qfx_answer(float site, bool is_open, float first) {
    return is_open && qfx_is_second(site) ? qfx_numbers.x : first;
}

// Each writes a function's overloads for vectors, given the one for floats.
#define QFX_VECTORS_1(f) \
    vec2 f(float s, vec2 a) { return vec2(f(s, a.x), f(s, a.y)); } \
    vec3 f(float s, vec3 a) { return vec3(f(s, a.xy), f(s, a.z)); } \
    vec4 f(float s, vec4 a) { return vec4(f(s, a.xy), f(s, a.zw)); }
#define QFX_VECTORS_2(f) \
    vec2 f(float s, vec2 a, vec2 b) { return vec2(f(s, a.x, b.x), f(s, a.y, b.y)); } \
    vec3 f(float s, vec3 a, vec3 b) { return vec3(f(s, a.xy, b.xy), f(s, a.z, b.z)); } \
    vec4 f(float s, vec4 a, vec4 b) { return vec4(f(s, a.xy, b.xy), f(s, a.zw, b.zw)); }

#ifdef QFX_USES_pow
float qfx_pow(float s, float x, float y) {
    bool has_no_limit = x == 0.0 && y <= 0.0;
    return qfx_answer(s, x < 0.0 || has_no_limit, has_no_limit ? 1.0 : pow(abs(x), y));
}
QFX_VECTORS_2(qfx_pow)
#endif

#ifdef QFX_USES_sqrt
float qfx_sqrt(float s, float x) { return qfx_answer(s, x < 0.0, sqrt(abs(x))); }
QFX_VECTORS_1(qfx_sqrt)
#endif

#ifdef QFX_USES_inversesqrt
float qfx_inversesqrt(float s, float x) { return qfx_answer(s, x <= 0.0, inversesqrt(max(abs(x), 1e-20))); }
QFX_VECTORS_1(qfx_inversesqrt)
#endif

#ifdef QFX_USES_log
float qfx_log(float s, float x) { return qfx_answer(s, x < 0.0, log(abs(x))); }
QFX_VECTORS_1(qfx_log)
#endif

#ifdef QFX_USES_log2
float qfx_log2(float s, float x) { return qfx_answer(s, x < 0.0, log2(abs(x))); }
QFX_VECTORS_1(qfx_log2)
#endif

#ifdef QFX_USES_asin
float qfx_asin(float s, float x) { return qfx_answer(s, abs(x) > 1.0, asin(clamp(x, -1.0, 1.0))); }
QFX_VECTORS_1(qfx_asin)
#endif

#ifdef QFX_USES_acos
float qfx_acos(float s, float x) { return qfx_answer(s, abs(x) > 1.0, acos(clamp(x, -1.0, 1.0))); }
QFX_VECTORS_1(qfx_acos)
#endif

#ifdef QFX_USES_atan
float qfx_atan(float s, float y, float x) {
    bool is_origin = x == 0.0 && y == 0.0;
    return qfx_answer(s, is_origin, is_origin ? 0.0 : atan(y, x));
}
QFX_VECTORS_2(qfx_atan)
#endif

#ifdef QFX_USES_normalize
#define QFX_NORMALIZE(T) T qfx_normalize(float s, T v) { return v == T(0.0) ? T(qfx_answer(s, true, 0.0)) : normalize(v); }
QFX_NORMALIZE(float) QFX_NORMALIZE(vec2) QFX_NORMALIZE(vec3) QFX_NORMALIZE(vec4)
#endif

#ifdef QFX_USES_divisor
float qfx_divisor(float s, float x) { return x == 0.0 && !qfx_is_second(s) ? 1e-10 : x; }
QFX_VECTORS_1(qfx_divisor)
#define QFX_UNCHANGED(T) T qfx_divisor(float s, T x) { return x; }
QFX_UNCHANGED(int) QFX_UNCHANGED(ivec2) QFX_UNCHANGED(ivec3) QFX_UNCHANGED(ivec4)
QFX_UNCHANGED(mat2) QFX_UNCHANGED(mat3) QFX_UNCHANGED(mat4)
#if __VERSION__ >= 130
QFX_UNCHANGED(uint) QFX_UNCHANGED(uvec2) QFX_UNCHANGED(uvec3) QFX_UNCHANGED(uvec4)
#endif
#endif

// With reversed edges, the second answer is that of a GPU which compares before it divides.
#ifdef QFX_USES_smoothstep
float qfx_smoothstep(float s, float low, float high, float x) {
    return low > high && qfx_is_second(s) ? step(low, x) : smoothstep(low, high, x);
}
vec2 qfx_smoothstep(float s, vec2 l, vec2 h, vec2 x) { return vec2(qfx_smoothstep(s, l.x, h.x, x.x), qfx_smoothstep(s, l.y, h.y, x.y)); }
vec3 qfx_smoothstep(float s, vec3 l, vec3 h, vec3 x) { return vec3(qfx_smoothstep(s, l.xy, h.xy, x.xy), qfx_smoothstep(s, l.z, h.z, x.z)); }
vec4 qfx_smoothstep(float s, vec4 l, vec4 h, vec4 x) { return vec4(qfx_smoothstep(s, l.xy, h.xy, x.xy), qfx_smoothstep(s, l.zw, h.zw, x.zw)); }
#define QFX_SHARED_EDGES(T) T qfx_smoothstep(float s, float l, float h, T x) { return qfx_smoothstep(s, T(l), T(h), x); }
QFX_SHARED_EDGES(vec2) QFX_SHARED_EDGES(vec3) QFX_SHARED_EDGES(vec4)
#endif

#pragma shader

#undef main
void main() {
    QFX_UNSET_GLOBALS
    qfx_shader_main();

    // Only a NaN is neither above 0 nor below 1. It is shown in magenta, unless its alpha hides it.
    vec4 color = qfx_Output;
    vec4 is_number = vec4(greaterThan(color, qfx_numbers.yyyy)) + vec4(lessThan(color, qfx_numbers.zzzz));
    if (qfx_sites.z > 0.0 && any(equal(is_number, vec4(0.0)))) {
        qfx_Output = vec4(1.0, 0.0, 1.0, is_number.a > 0.0 ? color.a : 1.0);
    }
}
