-- LÖVE's own error screen waits for a key.
function love.errorhandler(message)
  io.stderr:write(tostring(message))
  os.exit(1)
end

function love.conf(t)
  t.window.width, t.window.height = 64, 64
  t.modules.audio, t.modules.sound = false, false
end
