// The planet shader with x and y swapped, so that its poles lie left and right. A LÖVE shader.
// Rebuilt from "Shader test 12 planet" by mieki256, CC0, whose source for this version is lost.

extern number start_x;
extern number start_y;
const float PI = 3.14159265;

vec4 effect( vec4 color, Image texture, vec2 texture_coords, vec2 screen_coords ) {
  float tx = texture_coords.x - 0.5;
  float ty = texture_coords.y - 0.5;
  float a = asin(tx * 2.0);
  float u = a / PI;
  float r = cos(a);
  float b = asin(ty * 2.0 / r);
  float v = b / PI;
  texture_coords.x = mod((u + start_x) + 0.5, 1.0);
  texture_coords.y = mod((v + start_y) + 0.5, 1.0);
  vec4 texcolor = Texel(texture, texture_coords);
  texcolor.a = (ty * 2.0 > r)? 0.0 : texcolor.a;
  texcolor.a = (ty * 2.0 < -r)? 0.0 : texcolor.a;
  return texcolor * color;
}
