// Wraps a flat texture round a sphere. A LÖVE shader.
// Ported from "Shader test 12 planet" by mieki256, CC0. docs/effects.md lists the differences.

extern number start_x;
extern number start_y;
const float PI = 3.14159265;

vec4 effect( vec4 color, Image texture, vec2 texture_coords, vec2 screen_coords ) {
  float tx = texture_coords.x - 0.5;
  float ty = texture_coords.y - 0.5;
  // Latitude, and the radius of the sphere's slice at that latitude.
  float a = asin(ty * 2.0);
  float v = a / PI;
  float r = cos(a);
  // Longitude within the slice.
  float b = asin(tx * 2.0 / r);
  float u = b / PI;
  texture_coords.x = mod((u + start_x) + 0.5, 1.0);
  texture_coords.y = mod((v + start_y) + 0.5, 1.0);
  vec4 texcolor = Texel(texture, texture_coords);
  // Beyond the slice b means nothing, so hide the pixel.
  texcolor.a = (tx * 2.0 > r)? 0.0 : texcolor.a;
  texcolor.a = (tx * 2.0 < -r)? 0.0 : texcolor.a;
  return texcolor * color;
}
