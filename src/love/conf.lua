-- LÖVE's own error screen waits for a key, which would hang a script.
function love.errorhandler(message)
  local file = io.open("error.txt", "wb")
  file:write(tostring(message))
  file:close()
  os.exit(1)
end
love.errhand = love.errorhandler

function love.conf(t)
  t.window = nil
  t.gammacorrect = GAMMA_CORRECT -- job.rs writes true or false here.
  for _, unused in ipairs({ "audio", "sound", "joystick", "physics", "video" }) do
    t.modules[unused] = false
  end
end
