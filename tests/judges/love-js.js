// Logs whether love.js takes each of `shaders`. A refusal ends the engine, since `pcall` does not
// catch it there, so the page is loaded again for the shaders that are left.
const verdicts = JSON.parse(sessionStorage.verdicts ?? "[]");
const game = {
  "conf.lua": `
    function love.errorhandler() print("verdict false") end
    function love.conf(t) t.modules.audio, t.modules.sound = false, false end`,
  "main.lua": `
    for number = ${verdicts.length}, ${shaders.length - 1} do
      love.graphics.newShader(number .. ".glsl")
      print("verdict true")
    end`,
};
shaders.forEach((text, number) => (game[`${number}.glsl`] = text));

let hasEnded = false;
function note(verdict) {
  if (hasEnded) return;
  verdicts.push(verdict);
  hasEnded = !verdict || verdicts.length == shaders.length;
  if (verdicts.length == shaders.length) {
    console.log(`verdicts ${JSON.stringify(verdicts)} end`);
  } else if (hasEnded) {
    sessionStorage.verdicts = JSON.stringify(verdicts);
    location.reload();
  }
}

window.onerror = window.alert = () => note(false);
window.onload = async () => {
  const engine = {
    wasmBinary: await (await fetch("love.wasm")).arrayBuffer(),
    arguments: ["/game"],
    canvas: document.body.appendChild(document.createElement("canvas")),
    INITIAL_MEMORY: 64 << 20,
    print: (line) => line.startsWith("verdict") && note(line.endsWith("true")),
    printErr: () => {},
    preRun: [() => {
      engine.FS_createPath("/", "game", true, true);
      for (const [name, text] of Object.entries(game)) {
        engine.FS_createDataFile("/game", name, new TextEncoder().encode(text), true, true, true);
      }
    }],
  };
  engine.canvas.id = "canvas";
  Love(engine);
};
