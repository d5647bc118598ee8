// Draws text, boxes and pictures with transparency.

varying vec2 at;
varying vec4 tint;

void main() {
    gl_FragColor = tint * texture2D(gm_BaseTexture, at);
}
