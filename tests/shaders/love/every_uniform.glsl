struct Light { vec3 colour; float power; };

extern Light lights[2];
extern vec2 offsets[3];
extern mat2 turn;
extern mat3 grade;
extern bool invert;
extern ivec2 cells;
extern number time;
extern vec2 screen_size;
extern vec2 mouse;
extern number fallback = 0.25;
extern Image mask;
extern Image unset;

vec4 effect(vec4 color, Image tex, vec2 uv, vec2 pixel) {
    vec3 sum = grade * Texel(tex, turn * uv + offsets[2] - offsets[0]).rgb;
    sum += lights[0].colour * lights[0].power + lights[1].colour * lights[1].power;
    sum *= Texel(mask, uv * vec2(cells)).g * Texel(unset, uv).rgb;
    sum += vec3(fallback * sin(time), 0.2 * (pixel - mouse) / screen_size);
    return vec4(invert ? 1.0 - sum : sum, 1.0);
}
