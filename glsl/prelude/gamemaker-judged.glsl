// What GameMaker sets up before its prelude. For a driver, header.glsl does the same.

#define QFX_KEEPS_PRECISIONS
#ifdef QFX_FRAGMENT
#extension GL_OES_standard_derivatives : enable
precision mediump float;
#endif
