// Follows #version when glslang judges a shader in GLSL ES 1.00 as its author wrote it.

// ANGLE lets a global start from a uniform, which the specification forbids.
#ifdef QFX_IN_ANGLE
#extension GL_EXT_shader_non_constant_global_initializers : enable
#endif
