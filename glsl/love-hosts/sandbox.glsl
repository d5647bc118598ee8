// Lets LÖVE run the water shader, for the benchmark.

#ifdef VERTEX
varying vec2 surfacePosition;

vec4 position(mat4 transform, vec4 vertex) {
    surfacePosition = (VertexTexCoord.xy - 0.5) * vec2(love_ScreenSize.x / love_ScreenSize.y, -1.0);
    return transform * vertex;
}
#else
#define gl_FragColor love_PixelColor
#define main hosted_main

#pragma shader

void effect() { hosted_main(); }
#endif
