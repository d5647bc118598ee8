// Lets LÖVE run the water image effect, for the benchmark. Unity's v runs up, and LÖVE's down.

extern vec4 _Time;
struct v2f_img { vec2 uv; };
#define _MainTex MainTex

vec4 read_upright(Image image, vec2 at) { return Texel(image, vec2(at.x, 1.0 - at.y)); }
#undef texture2D
#define texture2D read_upright

#pragma shader

void effect() {
    love_PixelColor = frag(v2f_img(vec2(VaryingTexCoord.x, 1.0 - VaryingTexCoord.y)));
}
