-- Loads 1.glsl, 2.glsl and so on from the current folder, and prints the GL and how many it took.
-- If DRAW_OVER names an image, it also draws each shader over that once and reads the result back.

local function read(name)
  local file = io.open(name, "rb")
  if not file then return nil end
  local contents = file:read("*a")
  file:close()
  return contents
end

local function draw(shader, image, canvas)
  love.graphics.setCanvas(canvas)
  love.graphics.clear(0, 0, 0, 1)
  love.graphics.setShader(shader)
  -- A shader for another kind of texture cannot draw this one.
  pcall(love.graphics.draw, image)
  love.graphics.setShader()
  love.graphics.setCanvas()
  canvas:newImageData():release()
end

function love.run()
  local image, canvas
  local image_path = os.getenv("DRAW_OVER")
  if image_path then
    image = love.graphics.newImage(love.filesystem.newFileData(read(image_path), "image.png"))
    canvas = love.graphics.newCanvas(image:getDimensions())
  end

  local taken = 0
  for number = 1, math.huge do
    local code = read(number .. ".glsl")
    if not code then break end
    local is_taken, shader = pcall(love.graphics.newShader, code)
    if is_taken then
      taken = taken + 1
      if image then draw(shader, image, canvas) end
      shader:release()
    end
  end
  local _, version = love.graphics.getRendererInfo()
  print(taken .. " taken on " .. version)
  return function() return 0 end
end
