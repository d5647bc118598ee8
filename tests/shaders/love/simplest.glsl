extern vec4 tint;

// So simple that a driver may take a shortcut.
vec4 effect(vec4 color, Image tex, vec2 uv, vec2 pixel) {
    return Texel(tex, uv) * tint;
}
