// Draws its first pixel black where mediump has 16 bits, in which 2048.5 is 2048, and grey elsewhere.

vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) {
    return vec4(vec3(fract(pixel.x + 2048.0)), 1.0);
}
