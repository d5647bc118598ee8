// Every pixel lies on a step of fract, so the last bit of the interpolation decides its colour.
vec4 effect(vec4 color, Image tex, vec2 uv, vec2 pixel) {
    return vec4(fract(uv * 480.0 + 0.5), 0.5, 1.0);
}
