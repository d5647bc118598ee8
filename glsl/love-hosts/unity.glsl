// Lets LÖVE run the water image effect, for the benchmark. Its picture arrives bottom row first.

extern vec4 _Time;
struct v2f_img { vec2 uv; };
#define _MainTex MainTex

#pragma shader

void effect() {
    love_PixelColor = frag(v2f_img(vec2(VaryingTexCoord.x, 1.0 - VaryingTexCoord.y)));
}
