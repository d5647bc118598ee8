varying vec2 corner;
extern number amount;

#ifdef VERTEX
attribute vec4 Unfed;

vec4 position(mat4 transform, vec4 vertex) {
    corner = (TransformMatrix * VertexPosition).xy / love_ScreenSize.xy;
    VaryingColor = VertexColor * ConstantColor * vec4(1.0, 0.5, Unfed.w, 1.0);
    vertex.x += (vertex.y - 240.0) * amount * 0.25 + Unfed.x;
    return ProjectionMatrix * vertex;
}
#endif

#ifdef PIXEL
vec4 effect(vec4 color, Image tex, vec2 uv, vec2 pixel) {
    return vec4(corner, Texel(tex, uv).b, 1.0) * color;
}
#endif
