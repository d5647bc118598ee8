vec4 effect(vec4 color, Image tex, vec2 uv, vec2 pixel) {
    if (uv.y > 0.9) discard;
    return vec4(Texel(tex, uv).rgb * 1.5, uv.x * 1.2 - 0.1);
}
