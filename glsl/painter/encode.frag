// Copies an sRGB canvas to a plain surface. Sampling has made its colours linear, so they are
// encoded again.

uniform sampler2D image;
varying vec2 at;

void main() {
#if __VERSION__ >= 130
    vec4 color = texture2D(image, at.yx);
#else
    vec4 color = texture2D(image, at);
#endif
    vec3 curve = 1.055 * pow(color.rgb, vec3(1.0 / 2.4)) - 0.055;
    gl_FragColor = vec4(mix(12.92 * color.rgb, curve, step(0.0031308, color.rgb)), color.a);
}
