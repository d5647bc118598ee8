// A lone fragment shader gets a vertex stage that fills the varyings which it declares.
// The dialect's prelude says in QFX_PLACE how a position gets into clip space.

attribute vec4 qfx_Position;
attribute vec4 qfx_TexCoord;
attribute vec4 qfx_Color;
QFX_DECLARE_VARYINGS

void qfx_main() {
    gl_Position = QFX_PLACE(qfx_Position);
    QFX_FILL_VARYINGS
}
