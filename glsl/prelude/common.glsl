// Surrounds a ported shader and its dialect's prelude, which go where this says `#pragma shader`.

// gl_FragColor and gl_FragData are written here, and the first one is shown.
vec4 qfx_Targets[QFX_TARGETS];

// An 8-bit canvas clamps anyway. Saying so keeps simple shaders off the 8-bit arithmetic that
// Mesa 22 would use for them, which is right only for a plain copy. See
// src/gallium/drivers/llvmpipe/lp_state_fs_analysis.c in Mesa.
#if defined(QFX_ONLY_COPIES) || defined(QFX_INSTRUMENTED)
#define qfx_saturate(color) (color)
#else
#define qfx_saturate(color) clamp(color, 0.0, 1.0)
#endif

// A 16-bit float overflows when it squares 256, which a distance in pixels soon does.
#if defined(QFX_NO_HIGHP) && defined(QFX_FRAGMENT) && !defined(QFX_KEEPS_PRECISIONS)
float qfx_length(float v) { return abs(v); }
float qfx_length(vec2 v) {
    float longest = clamp(max(abs(v.x), abs(v.y)), 1.0, 16384.0);
    return sqrt(dot(v / longest, v / longest)) * longest;
}
float qfx_length(vec3 v) { return qfx_length(vec2(qfx_length(v.xy), v.z)); }
float qfx_length(vec4 v) { return qfx_length(vec2(qfx_length(v.xy), qfx_length(v.zw))); }
#define length(v) qfx_length(v)
#define distance(a, b) qfx_length((a) - (b))
#endif

// The newer built-in functions that shaders use most, for the versions that lack them.
#if __VERSION__ < 130
#define round(x) floor((x) + 0.5)
#define trunc(x) (sign(x) * floor(abs(x)))
#define sinh(x) (0.5 * (exp(x) - exp(-(x))))
#define cosh(x) (0.5 * (exp(x) + exp(-(x))))
#define tanh(x) (1.0 - 2.0 / (exp(2.0 * clamp(x, -10.0, 10.0)) + 1.0))
#endif

#pragma shader

// qfx_main is the shader's own main, or the dialect's way to its entry point.
void main() {
    QFX_SET_GLOBALS
#ifdef QFX_FRAGMENT
    qfx_Targets[0] = vec4(0.0);
    qfx_main();
    qfx_Output = qfx_saturate(QFX_RESULT);
#else
    qfx_main();
#ifdef QFX_FLIPS_Y
    gl_Position.y = -gl_Position.y;
#endif
#endif
}
