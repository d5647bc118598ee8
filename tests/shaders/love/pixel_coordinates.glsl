vec4 effect(vec4 color, Image tex, vec2 uv, vec2 pixel) {
    float stripes = fract(pixel.y / 8.0) * fract(love_PixelCoord.x / 4.0);
    return vec4(gl_FragCoord.y / love_ScreenSize.y, stripes, love_ScreenSize.z * 0.5 + love_ScreenSize.w, 1.0);
}
