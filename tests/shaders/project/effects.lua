-- Effects as a project keeps them. [[ vec4 effect( in a comment is none.
local effects = {}

effects.blur = love.graphics.newShader [[
  extern vec2 direction;
  extern vec2 texel_size;
  vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) {
    vec2 reach = 3.0 * direction * texel_size;
    return (Texel(image, uv - reach) + Texel(image, uv) + Texel(image, uv + reach)) / 3.0;
  }
]]

effects.fade = love.graphics.newShader([==[
  extern vec4 color;
  vec4 effect(vec4 tint, Image image, vec2 uv, vec2 pixel) {
    return Texel(image, uv) * color * smoothstep(0.0, 0.3, uv.x);
  }
]==])

local slide = [[
  varying vec2 corner;
  vec4 position(mat4 transform, vec4 vertex) { corner = vertex.xy / 640.0; return transform * vertex; }
]]
effects.corners = love.graphics.newShader(slide, [[
  varying vec2 corner;
  vec4 effect(vec4 tint, Image image, vec2 uv, vec2 pixel) { return vec4(corner, 0.0, 1.0); }
]])

effects.broken = love.graphics.newShader [[
  vec4 effect(vec4 tint, Image image, vec2 uv, vec2 pixel) {
    return nope;
  }
]]

function effects.dim(level)
  return love.graphics.newShader(([[
    vec4 effect(vec4 tint, Image image, vec2 uv, vec2 pixel) { return Texel(image, uv) * %f; }
  ]]):format(level))
end

return effects
