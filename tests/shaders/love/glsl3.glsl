#pragma language glsl3

#ifdef VERTEX
out float index;

vec4 position(mat4 transform, vec4 vertex) {
    index = float(love_VertexID) / 3.0;
    return transform * vertex;
}
#endif

#ifdef PIXEL
in float index;

vec4 effect(vec4 color, Image tex, vec2 uv, vec2 pixel) {
    ivec2 at = ivec2(uv * vec2(textureSize(tex, 0)));
    uint bits = uint(at.x ^ at.y) & 255u;
    return vec4(texelFetch(tex, at, 0).r * texture(tex, uv).g, float(bits) / 255.0, index, 1.0);
}
#endif
