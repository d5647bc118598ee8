// Shows an image as it is. A LÖVE shader, so that LÖVE can replay it.

vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) {
    return Texel(image, uv) * color;
}
