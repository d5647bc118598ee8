// Plain GLSL is given no names. Its quad arrives in clip space.

#define QFX_PLACE(position) (position)

#pragma shader
