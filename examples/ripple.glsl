// A LÖVE shader to start from: quadfx examples/ripple.glsl
// It keeps to what phones and browsers take too: quadfx check examples/ripple.glsl

extern LOVE_HIGHP_OR_MEDIUMP number time; // Driven by its name.
extern vec2 mouse;                        // So is this.
extern number strength;                   // Yours to change, with --set or Tab and the arrow keys.

vec4 effect(vec4 color, Image tex, vec2 uv, vec2 pixel) {
    // ES allows a uniform no initial value, so zero stands for the default.
    number amount = strength == 0.0 ? 0.01 : strength;
    // In pixels, the square that `length` takes would overflow a phone's mediump.
    vec2 away = (pixel - mouse) / 64.0;
    number wave = sin(length(away) * 8.0 - time * 6.0);
    return Texel(tex, uv + normalize(away) * wave * amount) * color;
}
