// The vertex stage of tint.frag. The painter hands over positions that are already in clip space.

attribute vec4 position;
attribute vec2 texcoord;
attribute vec4 color;

varying vec2 at;
varying vec4 tint;

void main() {
    gl_Position = position;
    at = texcoord;
    tint = color;
}
