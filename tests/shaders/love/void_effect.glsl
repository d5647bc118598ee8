uniform Image MainTex;

void effect() {
    love_PixelColor = Texel(MainTex, VaryingTexCoord.yx) * VaryingColor;
}
