// What Unity gives an image effect, for a `vec4 frag(v2f_img i)` that is ported to GLSL.

// What a web page gives a shader that has no main, and so no precision, of its own.
#ifdef QFX_IN_BROWSER
#extension GL_OES_standard_derivatives : enable
precision highp float;
precision highp int;
#define texture texture2D
#endif

uniform vec4 _Time;
struct v2f_img { vec2 uv; };
varying vec2 qfx_uv;

#pragma shader

#ifdef QFX_VERTEX
attribute vec2 qfx_TexCoord;
#endif

void qfx_main() {
#ifdef QFX_VERTEX
    qfx_uv = qfx_TexCoord;
    gl_Position = vec4(qfx_TexCoord * 2.0 - 1.0, 0.0, 1.0);
#else
    gl_FragColor = frag(v2f_img(qfx_uv));
#endif
}
