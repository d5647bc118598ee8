// Keeps only what lies within a circle, with a soft rim. A GameMaker fragment shader.
// Ported from the article "Transition Circle rev.2", which states no licence.
// docs/effects.md lists the differences.

varying vec2 v_vPosition;
varying vec2 v_vTexcoord;
varying vec4 v_vColour;

uniform vec3 u_Param;  // The centre in room pixels, then the radius.
uniform float offset;  // The width of the rim. Set it to 1.0 for the article's look.

void main()
{
    float dist = distance(v_vPosition.xy, u_Param.xy);
    if (dist > u_Param.z) {
        float opt = dist - u_Param.z;
        if (opt < offset) {
            // On the rim, fade out with the distance past the radius.
            opt          = v_vColour.a - (opt / offset);
            gl_FragColor = vec4(v_vColour.rgb, opt) * texture2D(gm_BaseTexture, v_vTexcoord);
        }
        else {
            discard;
        }
    }
    else {
        gl_FragColor = v_vColour * texture2D(gm_BaseTexture, v_vTexcoord);
    }
}
