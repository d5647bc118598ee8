// The names that GameMaker gives a GLSL ES shader.
// Lighting, fog and the alpha test are off until their uniforms are set.

#ifdef QFX_DESKTOP_GLSL
#define LOWPREC
#else
#define _YY_GLSLES_ 1
#define LOWPREC lowp
#if defined(QFX_FRAGMENT) && !defined(QFX_TRANSLATED)
#extension GL_OES_standard_derivatives : enable
precision mediump float;
#endif
#endif

#ifdef QFX_WINDOWS
#define _YY_HLSL11_ 3
#endif
#ifdef QFX_MAC_AND_LINUX
#define _YY_GLSL_ 2
#endif

#if defined(QFX_TRANSLATED) && (defined(QFX_WINDOWS) || defined(QFX_MAC_AND_LINUX))
#define gl_MaxDrawBuffers 4
#pragma qfx_flips_y
#endif

#ifdef QFX_VERTEX
#define MATRIX_VIEW 0
#define MATRIX_PROJECTION 1
#define MATRIX_WORLD 2
#define MATRIX_WORLD_VIEW 3
#define MATRIX_WORLD_VIEW_PROJECTION 4
#define MATRICES_MAX 5
#define MAX_VS_LIGHTS 8

#define QFX_PLACE(position) (gm_Matrices[MATRIX_WORLD_VIEW_PROJECTION] * (position))

uniform mat4 gm_Matrices[MATRICES_MAX];
uniform bool gm_LightingEnabled;
uniform bool gm_VS_FogEnabled;
uniform float gm_FogStart;
uniform float gm_RcpFogRange;
uniform vec4 gm_AmbientColour;
uniform vec4 gm_Lights_Direction[MAX_VS_LIGHTS];
uniform vec4 gm_Lights_PosRange[MAX_VS_LIGHTS];
uniform vec4 gm_Lights_Colour[MAX_VS_LIGHTS];

float CalcFogFactor(vec4 local) {
    float depth = (gm_Matrices[MATRIX_WORLD_VIEW] * local).z;
    return gm_VS_FogEnabled ? (depth - gm_FogStart) * gm_RcpFogRange : 0.0;
}

vec4 DoDirLight(vec3 normal, vec4 direction, vec4 colour) {
    return colour * max(0.0, direction.w * dot(normal, direction.xyz));
}

vec4 DoPointLight(vec3 world, vec3 normal, vec4 placeAndRange, vec4 colour) {
    vec3 ray = world - placeAndRange.xyz;
    float reach = sqrt(dot(ray, ray));
    if (reach == 0.0 || reach > placeAndRange.w) return vec4(0.0);
    return colour * max(0.0, dot(normal, ray / reach) * placeAndRange.w / reach);
}

vec4 DoLighting(vec4 colour, vec4 local, vec3 localNormal) {
    if (!gm_LightingEnabled) return colour;
    vec3 world = (gm_Matrices[MATRIX_WORLD] * local).xyz;
    vec3 normal = -normalize((gm_Matrices[MATRIX_WORLD] * vec4(localNormal, 0.0)).xyz);
    vec4 light = gm_AmbientColour;
    for (int n = 0; n < MAX_VS_LIGHTS; n++) {
        light += DoDirLight(normal, gm_Lights_Direction[n], gm_Lights_Colour[n]);
        light += DoPointLight(world, normal, gm_Lights_PosRange[n], gm_Lights_Colour[n]);
    }
    return vec4(min(light.rgb * colour.rgb, 1.0), colour.a);
}
#else
uniform sampler2D gm_BaseTexture;
uniform bool gm_PS_FogEnabled;
uniform vec4 gm_FogColour;
uniform bool gm_AlphaTestEnabled;
uniform float gm_AlphaRefValue;

void DoAlphaTest(vec4 colour) {
    if (gm_AlphaTestEnabled && colour.a <= gm_AlphaRefValue) discard;
}

void DoFog(inout vec4 colour, float amount) {
    if (gm_PS_FogEnabled) colour = mix(colour, gm_FogColour, clamp(amount, 0.0, 1.0));
}
#endif

#pragma shader
