// Logs whether love.js takes each of `shaders`. A refusal ends the engine, since `pcall` does not
// catch it there, so the engine is started again for the shaders that are left.
const game = {
  "conf.lua": `
    function love.errorhandler() print("verdict false") end
    function love.conf(t) t.modules.audio, t.modules.sound = false, false end`,
  "main.lua": `
    for number = first, last do
      love.graphics.newShader(number .. ".glsl")
      print("verdict true")
    end`,
};

function run(first, wasmBinary, verdicts) {
  return new Promise((done) => {
    const note = (verdict) => {
      verdicts.push(verdict);
      if (!verdict || verdicts.length == shaders.length) {
        window.onerror = window.onunhandledrejection = window.alert = engine.print = () => {};
        isOver = true;
        setTimeout(done);
      }
    };
    let isOver = false;
    window.onerror = window.onunhandledrejection = window.alert = () => note(false);
    const engine = {
      wasmBinary,
      arguments: ["/game"],
      canvas: document.createElement("canvas"),
      INITIAL_MEMORY: 64 << 20,
      print: (line) => !isOver && line.startsWith("verdict") && note(line.endsWith("true")),
      printErr: () => {},
      preRun: [() => {
        const write = (name, text) =>
          engine.FS_createDataFile("/game", name, new TextEncoder().encode(text), true, true, true);
        engine.FS_createPath("/", "game", true, true);
        write("conf.lua", game["conf.lua"]);
        write("main.lua", `local first, last = ${first}, ${shaders.length - 1}${game["main.lua"]}`);
        shaders.forEach((text, number) => write(`${number}.glsl`, text));
      }],
    };
    engine.canvas.id = "canvas";
    document.body.replaceChildren(engine.canvas);
    Love(engine);
  });
}

window.onload = async () => {
  const wasmBinary = await (await fetch("love.wasm")).arrayBuffer();
  const verdicts = [];
  while (verdicts.length < shaders.length) await run(verdicts.length, wasmBinary, verdicts);
  console.log(`verdicts ${JSON.stringify(verdicts)} end`);
};
