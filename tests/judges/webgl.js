// Writes into the page whether WebGL 1 compiles and links each of `programs`, a list of stage pairs.
const gl = document.createElement("canvas").getContext("webgl");
gl.getExtension("OES_standard_derivatives");
const verdicts = programs.map((stages) => {
  const program = gl.createProgram();
  stages.forEach((text, index) => {
    const shader = gl.createShader(index == 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.linkProgram(program);
  return gl.getProgramParameter(program, gl.LINK_STATUS);
});
document.title = JSON.stringify(verdicts);
