// The vertex stage of copy.frag. The painter hands over positions that are already in clip space.

attribute vec4 position;
attribute vec2 texcoord;

varying vec2 at;

void main() {
    gl_Position = position;
#if __VERSION__ >= 130
    at = texcoord.yx;
#else
    at = texcoord;
#endif
}
