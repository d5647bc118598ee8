// Follows #version in every shader that is repaired for the driver. It is not repaired itself.

#ifdef GL_ES
#ifdef GL_OES_standard_derivatives
#extension GL_OES_standard_derivatives : enable
#endif
#ifdef GL_EXT_shader_texture_lod
#extension GL_EXT_shader_texture_lod : enable
#endif
#else
#ifdef GL_ARB_shading_language_packing
#extension GL_ARB_shading_language_packing : enable
#endif
#if defined(GL_ARB_shader_texture_lod) && __VERSION__ < 130
#extension GL_ARB_shader_texture_lod : enable
#endif
#endif

// A shader that has lost its own precisions gets the best, so that ES computes what desktop GL does.
#if defined(QFX_NO_HIGHP) || defined(QFX_KEEPS_PRECISIONS)
#ifdef QFX_FRAGMENT
precision mediump float;
#endif
#elif defined(GL_ES)
precision highp float;
precision highp int;
precision highp sampler2D;
#if __VERSION__ >= 300
precision highp sampler3D;
precision highp sampler2DArray;
#endif
#endif

// A uniform that both stages use must have the same precision in both.
#ifdef QFX_NO_HIGHP
#define QFX_SHARED mediump
#else
#define QFX_SHARED
#endif

// Stands for textureLod in older GLSL. Without an extension a fragment shader can only shift the
// level that the driver picks, which is the same where a texel is as large as a pixel.
#if defined(QFX_VERTEX) || (defined(GL_ARB_shader_texture_lod) && !defined(GL_ES))
#define QFX_TEXTURE_LOD texture2DLod
#elif defined(GL_EXT_shader_texture_lod) && defined(GL_ES)
#define QFX_TEXTURE_LOD texture2DLodEXT
#else
#define QFX_TEXTURE_LOD texture2D
#endif

#ifdef QFX_FRAGMENT
#if __VERSION__ >= 130
out vec4 qfx_Output;
#else
#define qfx_Output gl_FragColor
#endif
#endif
