// The water as an image effect: it bends the picture and adds its light.
// A line-for-line GLSL port of the HLSL in an article on porting GLSL Sandbox effect 39055.2
// to Unity, which states no licence. docs/effects.md lists the differences.

uniform sampler2D _MainTex;
uniform int _MaxIter = 8;
uniform float _Refrection = 0.0;
uniform float _Brightness = 1.0;
uniform float _Fineness = 15.0;
uniform float _Speed = 1.5;
uniform float _Speed2 = 3.0;
uniform float _Power = 0.8;
uniform float _DirectionX = 1.5;
uniform float _DirectionY = 0.0;
uniform vec4 _Color = vec4(0.0, 0.4, 0.55, 1.0);

// A GPU without loops must know the bound beforehand.
#ifdef MAX_ITER
#define _MaxIter MAX_ITER
#endif

vec4 frag (v2f_img i)
{
	float time = _Time.x * 30.0;

	vec2 sp = i.uv;
	vec2 p = sp * _Fineness - vec2(_Fineness * 1.3, _Fineness * 1.3);
	vec2 _i = p;
	float c = _Refrection;
	float inten = .025 * _Brightness;
	float speed = _Speed;
	float speed2 = _Speed2;
	float freq = _Power;
	float xflow = _DirectionX;
	float yflow = _DirectionY;

#if defined(GL_ES) && !defined(MAX_ITER)
	// GLSL ES 1.00 wants a constant bound.
	for (int n = 0; n < 256; n++)
	{
		if (n >= _MaxIter) break;
#else
	for (int n = 0; n < _MaxIter; n++)
	{
#endif
		float t = time * (1.0 - (3.0 / (float(n) + speed)));
		_i = p + vec2(cos(t - _i.x * freq) + sin(t + _i.y * freq) + (time * xflow), sin(t - _i.y * freq) + cos(t + _i.x * freq) + (time * yflow));
		c += 1.0 / length(vec2(p.x / (sin(_i.x + t * speed2) / inten), p.y / (cos(_i.y + t * speed2) / inten)));
	}

	c /= float(_MaxIter);
	c = 1.5 - sqrt(c);

	// The waves both displace the lookup and light the result, tinted by _Color.
	vec3 _col = vec3(c * c * c * c, c * c * c * c, c * c * c * c) + vec3(_Color.r, _Color.g, _Color.b);
	vec4 tex = texture2D(_MainTex, i.uv + c * .025);
	return tex + (vec4(_col, 1.0) * .5);
}
