// The names that LÖVE 0.10 and 11 give a shader, for one white sprite on a canvas.

#ifdef QFX_VERTEX
#define VERTEX VERTEX
#else
#define PIXEL PIXEL
#endif

#define extern uniform
#define number float
#define Image sampler2D
#define ArrayImage sampler2DArray
#define CubeImage samplerCube
#define VolumeImage sampler3D
#define LOVE_HIGHP_OR_MEDIUMP

uniform QFX_SHARED vec4 love_ScreenSize;
uniform mat4 ViewSpaceFromLocal;
uniform mat4 ClipSpaceFromView;
uniform mat4 ClipSpaceFromLocal;
uniform mat3 ViewNormalFromLocal;
#define TransformMatrix ViewSpaceFromLocal
#define ProjectionMatrix ClipSpaceFromView
#define TransformProjectionMatrix ClipSpaceFromLocal
#define NormalMatrix ViewNormalFromLocal

QFX_AFFINE varying vec4 VaryingTexCoord;
#ifdef QFX_DEFAULT_VERTEX
// Nothing can change the white, so the compiler may drop the multiplications by it.
vec4 VaryingColor = vec4(1.0);
#else
varying vec4 VaryingColor;
#endif

vec4 Texel(sampler2D qfx_image, vec2 qfx_at) { return texture2D(qfx_image, qfx_at); }

#ifdef QFX_VERTEX
attribute vec4 VertexPosition;
attribute vec4 VertexTexCoord;
attribute vec4 VertexColor;
const vec4 ConstantColor = vec4(1.0);
#define love_Position gl_Position
#define love_VertexID gl_VertexID
#define love_InstanceID gl_InstanceID
#else
uniform sampler2D MainTex;
vec4 Texel(sampler2D qfx_image, vec2 qfx_at, float qfx_bias) { return texture2D(qfx_image, qfx_at, qfx_bias); }
#define love_PixelCoord (gl_FragCoord.xy)
#define love_PixelColor gl_FragColor
#define love_Canvases gl_FragData
#define love_MaxCanvases QFX_TARGETS
#endif

// The sRGB curves, exact and approximate. Each takes a channel or a colour, and leaves alpha alone.
#define QFX_OVERLOADS(curve) float curve(float c) { return curve(vec3(c)).x; } vec4 curve(vec4 c) { return vec4(curve(c.rgb), c.a); }
vec3 gammaToLinearPrecise(vec3 c) {
    return mix(pow((max(c, 0.0) + 0.055) / 1.055, vec3(2.4)), c / 12.92, step(c, vec3(0.04045)));
} QFX_OVERLOADS(gammaToLinearPrecise)
vec3 linearToGammaPrecise(vec3 c) {
    return mix(12.92 * c, 1.055 * pow(max(c, 0.0), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
} QFX_OVERLOADS(linearToGammaPrecise)
vec3 gammaToLinearFast(vec3 c) {
    return ((0.305306011 * c + 0.682171111) * c + 0.012522878) * c;
} QFX_OVERLOADS(gammaToLinearFast)
vec3 linearToGammaFast(vec3 c) {
    return max(1.055 * pow(max(c, 0.0), vec3(1.0 / 2.4)) - 0.055, 0.0);
} QFX_OVERLOADS(linearToGammaFast)
#define gammaToLinear gammaToLinearFast
#define linearToGamma linearToGammaFast

// Gamma-correct rendering is off, as it is by default, so these change nothing.
#define gammaCorrectColor(color) (color)
#define gammaCorrectColorPrecise(color) (color)
#define gammaCorrectColorFast(color) (color)
#define unGammaCorrectColor(color) (color)
#define unGammaCorrectColorPrecise(color) (color)
#define unGammaCorrectColorFast(color) (color)

#pragma shader

void qfx_main() {
#ifdef QFX_VERTEX
    VaryingTexCoord = VertexTexCoord;
    VaryingColor = VertexColor;
#ifdef QFX_DEFAULT_VERTEX
    gl_Position = ClipSpaceFromLocal * VertexPosition;
#else
    gl_Position = position(ClipSpaceFromLocal, VertexPosition);
#endif
#elif defined(QFX_DEFAULT_FRAGMENT)
    gl_FragColor = VaryingColor * Texel(MainTex, VaryingTexCoord.xy);
#elif defined(QFX_VOID_EFFECT)
    effect();
#elif defined(QFX_EFFECTS)
    effects(VaryingColor, MainTex, VaryingTexCoord.xy, gl_FragCoord.xy);
#else
    gl_FragColor = effect(VaryingColor, MainTex, VaryingTexCoord.xy, gl_FragCoord.xy);
#endif
}
