// Goes before a ported dialect's prelude when glslang judges the shader as its author wrote it.
// For drawing, header.glsl stands here.

// ANGLE lets a global start from a uniform, which the specification forbids.
#if defined(QFX_IN_ANGLE) || defined(QFX_IN_BROWSER)
#extension GL_EXT_shader_non_constant_global_initializers : enable
#endif

#define qfx_main main
