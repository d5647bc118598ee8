// The painter's own vertex stage. It hands over positions that are already in clip space.

attribute vec4 in_Position;
attribute vec2 in_TextureCoord;
attribute vec4 in_Colour;

varying vec2 at;
varying vec4 tint;

void main() {
    gl_Position = in_Position;
    at = in_TextureCoord;
    tint = in_Colour;
}
