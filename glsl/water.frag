// Light on rippling water. A GLSL Sandbox shader.
// Ported from GLSL Sandbox effect 39055.2, as quoted in an article that states no licence.
// docs/effects.md lists the differences.

#ifdef GL_ES
precision highp float;
#endif
uniform float time;
varying vec2 surfacePosition;
#define MAX_ITER 8

void main( void ) {
	vec2 sp = surfacePosition;
	vec2 p = sp * 15.0 - vec2(20.0);
	vec2 i = p;
	float c = 0.0;       // The sum starts here; more gives darker water.
	float inten = 0.025; // The weight of each wave in the sum.
	float speed = 1.5;   // Spreads the waves' own rates.
	float speed2 = 3.0;  // How fast the bright ridges travel.
	float freq = 0.8;    // How tightly each wave bends the next.
	float xflow = 1.5;   // Drift, across
	float yflow = 0.0;   // and up.

	// Each wave is warped by the one before it.
	for (int n = 0; n < MAX_ITER; n++) {
		float t = time * (1.0 - (3.0 / (float(n) + speed)));
		i = p + vec2(cos(t - i.x * freq) + sin(t + i.y * freq) + (time * xflow), sin(t - i.y * freq) + cos(t + i.x * freq) + (time * yflow));
		c += 1.0 / length(vec2(p.x / (sin(i.x + t * speed2) / inten), p.y / (cos(i.y + t * speed2) / inten)));
	}

	c /= float(MAX_ITER);
	c = 1.5 - sqrt(c);
	gl_FragColor = vec4(vec3(c * c * c * c), 0.0) + vec4(0.0, 0.4, 0.55, 1.0);
}
