vec4 effect(vec4 color, Image tex, vec2 uv, vec2 pixel) {
    vec4 ramp = unGammaCorrectColor(gammaCorrectColor(vec4(uv.x, uv.x * uv.x, 1.0 - uv.x, 1.0)));
    if (uv.y < 0.2) return gammaToLinear(ramp);
    if (uv.y < 0.4) return vec4(linearToGamma(ramp.rgb), 1.0);
    if (uv.y < 0.6) return gammaToLinearPrecise(ramp);
    if (uv.y < 0.8) return linearToGammaPrecise(ramp);
    return vec4(gammaToLinearFast(uv.x), linearToGammaFast(uv.x), linearToGammaPrecise(uv.x), 1.0);
}
