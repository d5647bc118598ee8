// The names that Shadertoy gives an image pass.

// What a web page gives a shader that has no main, and so no precision, of its own.
#ifdef QFX_IN_BROWSER
#extension GL_OES_standard_derivatives : enable
precision highp float;
precision highp int;
#define texture texture2D
#endif

#define HW_PERFORMANCE 1
#define st_assert(condition)

uniform vec3 iResolution;
uniform float iTime;
uniform float iGlobalTime;
uniform float iTimeDelta;
uniform int iFrame;
uniform float iFrameRate;
uniform vec4 iMouse;
uniform vec4 iDate;
uniform float iSampleRate;
uniform sampler2D iChannel0;
uniform sampler2D iChannel1;
uniform sampler2D iChannel2;
uniform sampler2D iChannel3;
uniform vec3 iChannelResolution[4];
uniform float iChannelTime[4];

#pragma shader

#ifdef QFX_VERTEX
attribute vec2 qfx_TexCoord;
#endif

void qfx_main() {
#ifdef QFX_VERTEX
    gl_Position = vec4(qfx_TexCoord * 2.0 - 1.0, 0.0, 1.0);
#else
    mainImage(gl_FragColor, gl_FragCoord.xy);
#endif
}
