// Surrounds a shader whose loops each call qfx_turn before every turn. In place of the shader's
// picture it draws how they ended in red, and the number of the longest one in green and blue.

#define QFX_FINISHED 0.0
#define QFX_OVER_THE_LIMIT 0.5
#define QFX_CUT_SHORT 1.0

// x is the limit in batches of 500 turns. y is 2, which the compiler must not know.
#ifdef GL_ES
uniform mediump vec2 qfx_control;
#else
uniform vec2 qfx_control;
#endif

// Turns and batches, since a 16-bit float cannot count past 2048.
vec2 qfx_turns = vec2(0.0);
float qfx_longest_run = 0.0;
float qfx_longest_loop = 0.0;
bool qfx_is_discarded = false;

// `run` counts the turns since the loop was entered.
bool qfx_turn(float loop, inout float run) {
    run += 1.0;
    if (run > qfx_longest_run) {
        qfx_longest_run = run;
        qfx_longest_loop = loop;
    }
    qfx_turns = qfx_turns.x < 499.0 ? qfx_turns + vec2(1.0, 0.0) : vec2(0.0, qfx_turns.y + 1.0);
    return !qfx_is_discarded && qfx_turns.y < qfx_control.x;
}

#ifdef QFX_COUNTS_VERTICES
#if __VERSION__ < 130
varying vec2 qfx_vertex_outcome;
#elif defined(QFX_VERTEX)
out vec2 qfx_vertex_outcome;
#else
in vec2 qfx_vertex_outcome;
#endif
#endif

#pragma shader

#undef main
void main() {
    qfx_shader_main();

    // llvmpipe gives all of a shader's loops 65,535 turns together, and after that ends each loop
    // at its first turn: LP_MAX_TGSI_LOOP_ITERATIONS in Mesa's gallivm/lp_bld_limits.h. So one
    // more loop shows whether any was cut short.
    float last_run = 0.0;
    for (; last_run < qfx_control.y; last_run += 1.0) {}

    vec2 outcome = vec2(QFX_FINISHED, qfx_longest_loop);
    if (qfx_turns.y >= qfx_control.x) outcome.x = QFX_OVER_THE_LIMIT;
    if (last_run < qfx_control.y) outcome.x = QFX_CUT_SHORT;
#ifdef QFX_VERTEX
    qfx_vertex_outcome = outcome;
#else
#ifdef QFX_COUNTS_VERTICES
    if (qfx_vertex_outcome.x > 0.25) outcome = vec2(qfx_vertex_outcome.x, floor(qfx_vertex_outcome.y + 0.5));
#endif
    qfx_Output = vec4(outcome.x, floor(outcome.y / 256.0) / 255.0, mod(outcome.y, 256.0) / 255.0, 1.0);
#endif
}
