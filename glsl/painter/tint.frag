// Draws text, boxes and pictures with transparency.

uniform sampler2D image;
varying vec2 at;
varying vec4 tint;

void main() {
    gl_FragColor = tint * texture2D(image, at);
}
