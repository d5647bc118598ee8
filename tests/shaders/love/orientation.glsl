extern number amount;

vec4 effect(vec4 color, Image texture, vec2 uv, vec2 pixel) {
    vec4 texel = Texel(texture, uv);
    return vec4(texel.r, uv.y, uv.x * amount, 1.0) * color;
}
