// Follows #version in every shader. This is the only GLSL that reaches the driver as written.

#ifdef GL_ES
#ifdef GL_OES_standard_derivatives
#extension GL_OES_standard_derivatives : enable
#endif
#else
#ifdef GL_ARB_shading_language_packing
#extension GL_ARB_shading_language_packing : enable
#endif
#endif

// Shaders lose their own precision qualifiers, so that ES computes what desktop GL does.
#ifdef QFX_MEDIUMP
#ifdef QFX_FRAGMENT
precision mediump float;
#endif
#elif defined(GL_ES)
precision highp float;
precision highp int;
precision highp sampler2D;
#endif

// A uniform that both stages use must have the same precision in both.
#ifdef QFX_MEDIUMP
#define QFX_SHARED mediump
#else
#define QFX_SHARED
#endif

// Stands for the macros that WebGL defines and that no shader may define itself, such as GL_ES.
#define QFX_IN_WEBGL 1

// Stands for textureLod where GLSL lacks it. Our textures have one level.
#define QFX_ONLY_LEVEL(image, at, level) texture2D(image, at)

// Without a shader's own vertex stage w is 1, and dividing by it is wasted work.
#if __VERSION__ >= 130 && defined(QFX_DEFAULT_VERTEX)
#define QFX_AFFINE noperspective
#else
#define QFX_AFFINE
#endif

#ifdef QFX_FRAGMENT
#if __VERSION__ >= 130
out vec4 qfx_Output;
#else
#define qfx_Output gl_FragColor
#endif
#endif
