// GLSL Sandbox adds nothing to a fragment shader. This is the vertex stage that feeds it.

#ifdef QFX_VERTEX
attribute vec2 qfx_TexCoord;
#ifdef QFX_TRANSLATED
uniform vec2 surfaceSize;
#else
const vec2 surfaceSize = vec2(1.0);
#endif
varying vec2 surfacePosition;

void qfx_main() {
    surfacePosition = (qfx_TexCoord - 0.5) * surfaceSize;
    gl_Position = vec4(qfx_TexCoord * 2.0 - 1.0, 0.0, 1.0);
}
#endif

#pragma shader
