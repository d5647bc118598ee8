// Copies texels. Drivers have fast paths for a shader that does nothing else.

#define QFX_ONLY_COPIES

uniform sampler2D image;
varying vec2 at;

void main() {
    gl_FragColor = texture2D(image, at);
}
