attribute vec4 in_Weights;
attribute vec2 in_TextureCoord;
attribute vec3 in_Normal;
attribute vec4 in_Colour;
attribute vec2 in_Position;

varying vec2 room;
varying vec4 tint;
varying float fog;

void main() {
    vec4 local = vec4(in_Position + in_Weights.xy, 0.0, 1.0);
    gl_Position = gm_Matrices[MATRIX_PROJECTION] * gm_Matrices[MATRIX_VIEW] * gm_Matrices[MATRIX_WORLD] * local;
    room = in_Position + in_TextureCoord * 0.0;
    tint = DoLighting(in_Colour, local, in_Normal);
    fog = CalcFogFactor(local);
}
