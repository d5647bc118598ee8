#region Inputs
varying vec2 room;
varying LOWPREC vec4 tint;
varying float fog;
#endregion

// Half transparent: red from the room's x, green from gl_FragCoord.y, and full blue.
void main() {
    vec4 colour = vec4(room.x / 640.0, gl_FragCoord.y / 480.0, dFdx(room.x), 0.5) * tint;
    DoAlphaTest(colour);
    DoFog(colour, fog);
#ifdef _YY_GLSLES_
    gl_FragData[0] = colour;
    gl_FragData[1] = vec4(1.0);
#endif
}
