-- Replays a scene's drawing calls in the real engine, to capture a frame or to time many.
-- They come from job.tsv, one to a line, and are only ever data.

local graphics = love.graphics
local passes, frames = {}, {}
-- The pass that the lines being read belong to.
local pass
local font, in_window, shows_fps

local function save(name, contents)
  local file = assert(io.open(name, "wb"))
  assert(file:write(contents))
  assert(file:close())
end

local function numbers(...)
  local list = { ... }
  for index, text in ipairs(list) do list[index] = tonumber(text) end
  return unpack(list)
end

-- Groups a uniform's components into the arguments that Shader:send takes.
local function send_arguments(scalar, columns, rows, components)
  local arguments, element = columns > 1 and { "column" } or {}, {}
  for text in components:gmatch("[^,]+") do
    local value = tonumber(text)
    if scalar == "Bool" then value = value ~= 0 end
    element[#element + 1] = value
    if #element == columns * rows then
      if #element == 1 then arguments[#arguments + 1] = value else arguments[#arguments + 1] = element end
      element = {}
    end
  end
  return arguments
end

-- Each of these reads one line. One that draws returns a function, for the current frame.
local lines = {}

function lines.window(width, height, kind, fps)
  width, height = numbers(width, height)
  assert(love.window.setMode(width, height, { vsync = 0, resizable = true }), "cannot open a window")
  in_window, shows_fps = kind == "timed", fps == "true"
end

function lines.pass(width, height, mode, alpha_mode)
  pass = { canvas = graphics.newCanvas(numbers(width, height)), images = {}, quads = {}, blend = { mode, alpha_mode } }
  pass.canvas:setFilter("nearest", "nearest")
  passes[#passes + 1] = pass
end

function lines.program(...)
  pass.shader = graphics.newShader(...)
end

local function add_texture(texture, filter, wrap)
  local plain_filter = filter == "mipmap" and "linear" or filter
  texture:setFilter(plain_filter, plain_filter)
  texture:setWrap(wrap, wrap)
  table.insert(pass.images, texture)
end

function lines.below(filter, wrap)
  assert(filter ~= "mipmap", "a canvas has no mipmaps here; leave out --filter mipmap")
  local below = passes[#passes - 1]
  add_texture(below.canvas, filter, wrap)
  -- A pass reads an opaque canvas, and only these modes leave another kind.
  below.needs_alpha = below.blend[1] == "replace" or below.blend[1] == "multiply"
end

-- Returns the pixels of the page, and the quad that draws the sprite from it.
local function put_on_page(sprite, page)
  local width, height, x, y = numbers(page:match("(%d+)x(%d+)%+(%d+)%+(%d+)"))
  local pixels = love.image.newImageData(width, height, sprite:getFormat())
  pixels:paste(sprite, x, y, 0, 0, sprite:getDimensions())
  return pixels, graphics.newQuad(x, y, sprite:getWidth(), sprite:getHeight(), width, height)
end

function lines.image(file, filter, wrap, sampler, page)
  local shader, images = pass.shader, pass.images
  local pixels = love.image.newImageData(file)
  if page ~= "" then pixels, pass.quads[#images + 1] = put_on_page(pixels, page) end
  local image = graphics.newImage(pixels, { mipmaps = filter == "mipmap" })
  if filter == "mipmap" then image:setMipmapFilter("linear") end
  add_texture(image, filter, wrap)
  local array, index = sampler:match("^(.*)%[(%d+)%]$")
  if array then
    images[array] = images[array] or {}
    images[array][index + 1] = image
    if shader:hasUniform(array) then shader:send(array, unpack(images[array])) end
  elseif #images > 1 and shader:hasUniform(sampler) then
    shader:send(sampler, image)
  end
end

function lines.frame()
  frames[#frames + 1] = {}
end

function lines.target(number)
  local below = passes[tonumber(number)]
  pass = passes[number + 1]
  local canvas = pass.canvas
  return function()
    if below and below.needs_alpha then
      graphics.setColorMask(false, false, false, true)
      graphics.clear(0, 0, 0, 1)
      graphics.setColorMask()
    end
    graphics.setCanvas(canvas)
  end
end

function lines.clear(...)
  local red, green, blue, alpha = numbers(...)
  return function() graphics.clear(red, green, blue, alpha) end
end

function lines.send(name, scalar, columns, rows, components)
  local shader = pass.shader
  -- LÖVE renames anything called `texture`, unless the shader is in GLSL 3.
  if not shader:hasUniform(name) then name = "love_" .. name end
  if not shader:hasUniform(name) then return end
  local arguments = send_arguments(scalar, tonumber(columns), tonumber(rows), components)
  return function() shader:send(name, unpack(arguments)) end
end

-- It lasts until the shader is turned off.
function lines.color(...)
  local red, green, blue, alpha = numbers(...)
  return function() graphics.setColor(red, green, blue, alpha) end
end

function lines.shader(state)
  local shader = state == "on" and pass.shader or nil
  local blend = shader and pass.blend or { "alpha" }
  return function()
    graphics.setShader(shader)
    graphics.setColor(1, 1, 1)
    graphics.setBlendMode(unpack(blend))
  end
end

function lines.draw(...)
  local slot, x, y, width, height = numbers(...)
  local image, quad = pass.images[slot + 1], pass.quads[slot + 1]
  if quad then
    local _, _, own_width, own_height = quad:getViewport()
    return function() graphics.draw(image, quad, x, y, 0, width / own_width, height / own_height) end
  end
  return function() graphics.draw(image, x, y, 0, width / image:getWidth(), height / image:getHeight()) end
end

function lines.print(text, ...)
  local x, y, red, green, blue = numbers(...)
  font = font or graphics.newFont(16)
  return function()
    graphics.setColor(red, green, blue)
    graphics.print(text, font, x, y)
    graphics.setColor(1, 1, 1)
  end
end

local function read_job()
  for line in io.lines("job.tsv") do
    local fields = {}
    for field in (line .. "\t"):gmatch("([^\t]*)\t") do fields[#fields + 1] = field end
    local call = lines[fields[1]](unpack(fields, 2))
    if call then table.insert(frames[#frames], call) end
  end
end

local function draw_canvas(frame)
  for _, call in ipairs(frame) do call() end
  graphics.setCanvas()
  return passes[#passes].canvas
end

-- LÖVE has no glFinish of its own, and a frame that is only queued is not done.
local function find_gl_finish()
  local ffi = require("ffi")
  ffi.cdef("void *SDL_GL_GetProcAddress(const char *name);")
  local sdl = ffi.os == "Windows" and ffi.load("SDL2") or ffi.C
  return ffi.cast("void (*)(void)", sdl.SDL_GL_GetProcAddress("glFinish"))
end

-- The default main loop without its sleep, round the planet article's way of showing a canvas.
local function time_frames()
  local finish, milliseconds = find_gl_finish(), {}
  for index, frame in ipairs(frames) do
    local start = love.timer.getTime()
    love.event.pump()
    for name in love.event.poll() do assert(name ~= "quit", "its window was closed") end
    love.timer.step()
    graphics.origin()
    graphics.clear(0, 0, 0, 1)
    local canvas = draw_canvas(frame)
    local width, height = graphics.getDimensions()
    local scale = math.min(width / canvas:getWidth(), height / canvas:getHeight())
    local left, top = (width - canvas:getWidth() * scale) / 2, (height - canvas:getHeight() * scale) / 2
    graphics.draw(canvas, left, top, 0, scale, scale)
    if shows_fps then graphics.print("FPS: " .. love.timer.getFPS(), 10, 10) end
    graphics.present()
    finish()
    milliseconds[index] = (love.timer.getTime() - start) * 1000
  end
  return table.concat(milliseconds, "\n")
end

function love.run()
  assert(love.getVersion() == 11, "quadfx needs LÖVE 11, and does not support LÖVE " .. love.getVersion())
  read_job()
  if in_window then
    save("result", time_frames())
  else
    save("result", draw_canvas(frames[1] or {}):newImageData():getString())
  end
  local major, minor = love.getVersion()
  local width, height = graphics.getDimensions()
  local api, version, _, renderer = graphics.getRendererInfo()
  -- An ES driver names the API in its version too.
  version = version:gsub("^OpenGL ES ", "")
  local glsl3 = tostring(graphics.getSupported().glsl3)
  local facts = { major .. "." .. minor, renderer, width .. "x" .. height, api .. " " .. version, glsl3 }
  save("about.tsv", table.concat(facts, "\t"))
  return function() return 0 end
end
