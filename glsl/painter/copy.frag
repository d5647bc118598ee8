// Copies texels. Drivers have fast paths for a shader that does nothing else.

#pragma qfx_only_copies

uniform sampler2D image;
varying vec2 at;

void main() {
    // Mesa 25 takes its fast path only for coordinates that are put together here, so they come
    // swapped. That is free on a GPU with this GLSL; on an older one it costs time or precision.
    // See src/gallium/drivers/llvmpipe/lp_state_fs_analysis.c in Mesa.
#if __VERSION__ >= 130
    gl_FragColor = texture2D(image, at.yx);
#else
    gl_FragColor = texture2D(image, at);
#endif
}
