uniform Image MainTex;

void effect() {
    love_Canvases[0] = Texel(MainTex, VaryingTexCoord.xy).bgra;
    love_Canvases[1] = vec4(1.0, 0.0, 0.0, 1.0);
}
