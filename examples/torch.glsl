// A torch that lights what is within 600 pixels of it.
vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) {
    vec2 offset = pixel - 0.5 * love_ScreenSize.xy;
    float light = 1.0 - sqrt(dot(offset, offset)) / 600.0;
    return Texel(image, uv) * color * vec4(vec3(light), 1.0);
}
