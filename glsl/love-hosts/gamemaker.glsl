// Lets LÖVE run the circle's fragment shader, for the benchmark.

#ifdef VERTEX
varying vec2 v_vPosition;
varying vec2 v_vTexcoord;
varying vec4 v_vColour;

vec4 position(mat4 transform, vec4 vertex) {
    v_vPosition = vertex.xy;
    v_vTexcoord = VaryingTexCoord.xy;
    v_vColour = VaryingColor;
    return transform * vertex;
}
#else
uniform Image MainTex;
#define gm_BaseTexture MainTex
#define gl_FragColor love_PixelColor
#define main hosted_main

#pragma shader

void effect() { hosted_main(); }
#endif
