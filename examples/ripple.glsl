// A LÖVE shader to start from: quadfx examples/ripple.glsl

extern number time;            // Driven by its name.
extern vec2 mouse;             // So is this.
extern number strength = 0.01; // Yours to change, with --set or with Tab and the arrow keys.

vec4 effect(vec4 color, Image tex, vec2 uv, vec2 pixel) {
    vec2 away = pixel - mouse;
    number wave = sin(length(away) / 8.0 - time * 6.0);
    return Texel(tex, uv + normalize(away) * wave * strength) * color;
}
