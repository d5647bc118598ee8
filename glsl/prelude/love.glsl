// The names that LÖVE 0.10 and 11 give a shader, for one sprite on a canvas.
// All of it stands before the shader, as in LÖVE, and has the precisions that LÖVE gives it: both
// decide what compiles, and on ES what is drawn. QFX_TRANSLATED allows shortcuts that change neither.

#if __VERSION__ == 100
#ifdef GL_OES_standard_derivatives
#extension GL_OES_standard_derivatives : enable
#endif
#if defined(GL_OES_texture_3D) && !defined(QFX_IN_BROWSER)
#extension GL_OES_texture_3D : enable
#define QFX_HAS_VOLUMES
#endif
#else
#define QFX_HAS_VOLUMES
#if __VERSION__ >= 130
#define QFX_HAS_ARRAYS
#elif defined(GL_EXT_texture_array)
#extension GL_EXT_texture_array : enable
#define QFX_HAS_ARRAYS
#endif
#endif

// Precisions.

#if __VERSION__ == 120
#define lowp
#define mediump
#define highp
#endif

#if defined(QFX_NO_HIGHP) && !defined(QFX_VERTEX)
#define LOVE_HIGHP_OR_MEDIUMP mediump
#else
#define LOVE_HIGHP_OR_MEDIUMP highp
#endif

#ifdef GL_ES
#if defined(QFX_FULL_PRECISION) && !defined(QFX_NO_HIGHP)
#define lowp highp
#define mediump highp
precision highp int;
precision highp sampler2D;
#endif
#ifndef QFX_VERTEX
precision mediump float;
#endif
#ifdef QFX_HAS_VOLUMES
precision lowp sampler3D;
#endif
#ifdef QFX_HAS_ARRAYS
precision lowp sampler2DArray;
#endif
#ifdef QFX_GLSL3
precision lowp sampler2DShadow;
precision lowp samplerCubeShadow;
precision lowp sampler2DArrayShadow;
#endif
#endif

// Types and uniforms.

#define extern uniform
#define number float
#define Image sampler2D
// LÖVE's glslang has array images in ES 1.00, and ours has none. A cube is read in the same way.
#ifdef QFX_ARRAYS_AS_CUBES
#define ArrayImage samplerCube
#else
#define ArrayImage sampler2DArray
#endif
#define CubeImage samplerCube
#define VolumeImage sampler3D
#ifdef QFX_GLSL3
#define DepthImage sampler2DShadow
#define DepthArrayImage sampler2DArrayShadow
#define DepthCubeImage samplerCubeShadow
#endif

#ifdef QFX_NO_HIGHP
uniform mediump vec4 love_ScreenSize;
#else
uniform highp vec4 love_ScreenSize;
#endif
uniform LOVE_HIGHP_OR_MEDIUMP mat4 ViewSpaceFromLocal, ClipSpaceFromView, ClipSpaceFromLocal;
uniform LOVE_HIGHP_OR_MEDIUMP mat3 ViewNormalFromLocal;
#define TransformMatrix ViewSpaceFromLocal
#define ProjectionMatrix ClipSpaceFromView
#define TransformProjectionMatrix ClipSpaceFromLocal
#define NormalMatrix ViewNormalFromLocal

// Reading textures.

#ifdef QFX_GLSL3
#define Texel texture
#else
#ifdef QFX_VERTEX
#define QFX_TEXEL(kind, place, read) vec4 Texel(kind image, place at) { return read(image, at); }
#else
#define QFX_TEXEL(kind, place, read) vec4 Texel(kind image, place at) { return read(image, at); } vec4 Texel(kind image, place at, float bias) { return read(image, at, bias); }
#endif
#if __VERSION__ >= 130
#define texture2D texture
#define textureCube texture
#define texture3D texture
#define texture2DArray texture
#endif
QFX_TEXEL(sampler2D, vec2, texture2D)
QFX_TEXEL(samplerCube, vec3, textureCube)
#ifdef QFX_HAS_VOLUMES
QFX_TEXEL(sampler3D, vec3, texture3D)
#endif
#ifdef QFX_HAS_ARRAYS
QFX_TEXEL(sampler2DArray, vec3, texture2DArray)
#endif
#if __VERSION__ >= 130
#undef texture2D
#undef textureCube
#undef texture3D
#undef texture2DArray
#define texture2D Texel
#define textureCube Texel
#define texture3D Texel
#define texture2DArray Texel
#endif
// Half of all shaders name a parameter `texture`.
#define texture qfxu_texture
#endif

// The sRGB curves, exact and approximate. Each takes a channel or a colour, and leaves alpha alone.
// They take most of the time of compiling this file, so they are left out where nothing can tell.

#ifdef QFX_NEEDS_GAMMA
#define QFX_OVERLOADS(curve) float curve(float c) { return curve(vec3(c)).x; } vec4 curve(vec4 c) { return vec4(curve(c.rgb), c.a); }
vec3 gammaToLinearPrecise(vec3 c) {
    return mix(pow((max(c, 0.0) + 0.055) / 1.055, vec3(2.4)), c / 12.92, step(c, vec3(0.04045)));
}
vec3 linearToGammaPrecise(vec3 c) {
    return mix(12.92 * c, 1.055 * pow(max(c, 0.0), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}
vec3 gammaToLinearFast(vec3 c) {
    return ((0.305306011 * c + 0.682171111) * c + 0.012522878) * c;
}
vec3 linearToGammaFast(vec3 c) {
    return max(1.055 * pow(max(c, 0.0), vec3(1.0 / 2.4)) - 0.055, 0.0);
}
QFX_OVERLOADS(gammaToLinearPrecise)
QFX_OVERLOADS(linearToGammaPrecise)
QFX_OVERLOADS(gammaToLinearFast)
QFX_OVERLOADS(linearToGammaFast)
#define gammaToLinear gammaToLinearFast
#define linearToGamma linearToGammaFast
#endif

#ifdef LOVE_GAMMA_CORRECT
#define gammaCorrectColor gammaToLinear
#define gammaCorrectColorPrecise gammaToLinearPrecise
#define gammaCorrectColorFast gammaToLinearFast
#define unGammaCorrectColor linearToGamma
#define unGammaCorrectColorPrecise linearToGammaPrecise
#define unGammaCorrectColorFast linearToGammaFast
#else
#define gammaCorrectColor
#define gammaCorrectColorPrecise
#define gammaCorrectColorFast
#define unGammaCorrectColor
#define unGammaCorrectColorPrecise
#define unGammaCorrectColorFast
#endif

// What passes from the vertex stage to the pixel stage.

#if __VERSION__ >= 130
#ifdef QFX_VERTEX
#define attribute in
#define varying out
#else
#define varying in
#endif
#endif

// w is 1, so dividing by it is wasted work.
#if defined(QFX_TRANSLATED) && defined(QFX_DEFAULT_VERTEX) && __VERSION__ >= 130 && !defined(GL_ES)
noperspective
#endif
varying LOVE_HIGHP_OR_MEDIUMP vec4 VaryingTexCoord;

#if defined(QFX_TRANSLATED) && defined(QFX_DEFAULT_VERTEX) && !defined(QFX_TINTED)
// Nothing can change the white, so the compiler may drop the multiplications by it.
vec4 VaryingColor = vec4(1.0);
#else
varying mediump vec4 VaryingColor;
#endif

#ifdef QFX_VERTEX

#define VERTEX VERTEX
#define love_Position gl_Position
#ifdef QFX_GLSL3
#define love_VertexID gl_VertexID
#define love_InstanceID gl_InstanceID
#endif

attribute vec4 VertexPosition;
attribute vec4 VertexTexCoord;
attribute vec4 VertexColor;
vec4 ConstantColor = vec4(1.0);

vec4 position(mat4 transform, vec4 vertex);

void main() {
    VaryingTexCoord = VertexTexCoord;
    VaryingColor = gammaCorrectColor(VertexColor);
    gl_Position = position(ClipSpaceFromLocal, VertexPosition);
}

#ifdef QFX_DEFAULT_VERTEX
vec4 position(mat4 transform, vec4 vertex) { return transform * vertex; }
#endif

#else

#define PIXEL PIXEL
#define love_MaxCanvases gl_MaxDrawBuffers
// On a canvas this is gl_FragCoord.xy, but in love_ScreenSize's precision.
#ifdef GL_ES
#define love_PixelCoord (vec2(gl_FragCoord.x, love_ScreenSize.w + love_ScreenSize.z * gl_FragCoord.y))
#else
#define love_PixelCoord (gl_FragCoord.xy)
#endif

#if __VERSION__ < 130
#define love_PixelColor gl_FragColor
#ifdef LOVE_MULTI_CANVAS
#define love_Canvases gl_FragData
#define qfx_Output gl_FragData[0]
#endif
#elif defined(LOVE_MULTI_CANVAS)
out vec4 love_Canvases[gl_MaxDrawBuffers];
#define love_PixelColor love_Canvases[0]
#else
out vec4 love_PixelColor;
#endif
#ifndef qfx_Output
#define qfx_Output love_PixelColor
#endif

// No video is playing.
vec4 VideoTexel(vec2 at) { return vec4(1.0); }

#ifdef QFX_WRITING_EFFECT
void effect();
#else
uniform sampler2D MainTex;
#ifdef QFX_OLD_EFFECTS
void effects(vec4 color, sampler2D image, vec2 uv, vec2 pixel);
#else
vec4 effect(vec4 color, sampler2D image, vec2 uv, vec2 pixel);
#endif
#endif

void main() {
#if defined(QFX_WRITING_EFFECT)
    effect();
#elif defined(QFX_OLD_EFFECTS)
    effects(VaryingColor, MainTex, VaryingTexCoord.xy, love_PixelCoord);
#else
    love_PixelColor = effect(VaryingColor, MainTex, VaryingTexCoord.xy, love_PixelCoord);
#endif
    // common.glsl says why this is clamped.
#if defined(QFX_TRANSLATED) && !defined(QFX_INSTRUMENTED) && !defined(GL_ES) && !defined(LOVE_MULTI_CANVAS)
    love_PixelColor = clamp(love_PixelColor, 0.0, 1.0);
#endif
}

#ifdef QFX_DEFAULT_PIXEL
vec4 effect(vec4 color, sampler2D image, vec2 uv, vec2 pixel) { return Texel(image, uv) * color; }
#endif

#endif

#pragma shader
