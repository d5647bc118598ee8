//! Users' own shaders: each engine's conventions, and what real shaders contain.

use crate::support::{GL_VERSIONS, Scratch, assert_near, difference, rgb};

/// Each must come out as (51, 102, 153) on every gl.
const ODDITIES: &[(&str, &str)] = &[
    (
        "variables named like newer keywords",
        "uniform sampler2D texture; struct Look { float flat; };
         void main() { float smooth = 0.2, sample = 0.4; vec2 textureSize = vec2(0.6); Look layout = Look(1.0);
           gl_FragColor = vec4(smooth, sample, textureSize.x, layout.flat) + 0.0 * texture2D(texture, textureSize); }",
    ),
    (
        "functions named like newer built-ins",
        "float noise3(vec2 p) { return 0.2; } float round(float x) { return 0.4; } float inverse(float x) { return x; }
         void main() { gl_FragColor = vec4(noise3(vec2(1.0)), round(9.0), inverse(0.6), 1.0); }",
    ),
    (
        "overloads of old built-ins",
        "int mod(int a, int b) { return a - a / b * b; } float max(float a, float b, float c) { return max(a, max(b, c)); }
         void main() { gl_FragColor = vec4(float(mod(7, 5)) / 10.0, mod(vec2(1.4), 1.0).x, max(0.1, 0.6, 0.3), 1.0); }",
    ),
    (
        "extensions and precisions",
        "#ifdef GL_ES\nprecision mediump float;\n#define RED 0.2\n#endif\n#define lowp\n\
         #extension GL_OES_standard_derivatives : enable\n#extension GL_MADE_up : require\n\
         void main() { lowp float g = 0.4 * dFdx(gl_FragCoord.x); gl_FragColor = vec4(RED, g, 0.6f, 1.0); }",
    ),
    (
        "variables that WebGL zeroes",
        "struct Hit { vec2 at; bool found; }; float total; void fill(out float x) { x += 0.2; }
         void main() { vec3 a, b = vec3(0.0); Hit hit; float list[2]; float r = 9.0; fill(r);
           for (int i; i < 2; i++) { total += 0.2; list[i] += 0.3; a.x += 1.0; }
           gl_FragColor += vec4(r + hit.at.x, total * a.x / 2.0, list[0] + list[1], 1.0); }",
    ),
    (
        "uniforms with initial values",
        "uniform vec2 rg = vec2(0.2, 0.4); uniform float b = 0.2 + 0.4; void main() { gl_FragColor = vec4(rg, b, 1.0); }",
    ),
    (
        "globals that start from uniforms and from each other",
        "uniform vec2 resolution; const float K = 0.1; float one = resolution.x >= 1.0 ? 1.0\n: 0.0, r = one * K * 2.0;
         float twice(float x) { return x * 2.0; } float g = twice(r); void main() { gl_FragColor = vec4(r, g, r + g, 1.0); }",
    ),
    (
        "its own textureLod",
        "#define textureLod(s, uv, lod) vec4(0.2, 0.4, 0.6, 1.0)\nvoid main() { gl_FragColor = textureLod(0, 0, 0); }",
    ),
    ("several render targets", "void main() { gl_FragData[0] = vec4(0.2, 0.4, 0.6, 1.0); gl_FragData[1] = vec4(1.0); }"),
    (
        "its own version and output",
        "#version 300 es\nprecision highp float;\nlayout(location = 0) out vec4 result;\nvoid main() { result = vec4(0.2, 0.4, 0.6, 1.0); }",
    ),
    (
        "short macros",
        "#define c 0.2\n#define v 0.4\n#define x(a) a\n#define color 0.6\n#define uv 1.0\n\
         vec4 effect(vec4 k, Image t, vec2 s, vec2 p) { return vec4(x(c), v, color, uv); }",
    ),
    ("a last comment without a line end", "void main() { gl_FragColor = vec4(0.2, 0.4, 0.6, 1.0); } // end"),
    ("a continued macro", "#define COLOR vec4(0.2, /* a\nb */ 0.4, \\\n 0.6, 1.0)\nvoid main() { gl_FragColor = COLOR; }"),
    (
        "a uniform named like LÖVE's vertex function",
        "extern vec3 position; vec4 effect(vec4 c, Image t, vec2 s, vec2 p) { return vec4(position + vec3(0.2, 0.4, 0.6), 1.0); }",
    ),
    (
        "LÖVE 0.10's effects",
        "void effects(vec4 c, Image t, vec2 s, vec2 p) { love_Canvases[0] = vec4(0.2, 0.4, 0.6, 1.0); love_Canvases[1] = c; }",
    ),
    (
        "Shadertoy's names declared again",
        "uniform float iTime; uniform vec2 iResolution;
         void mainImage(out vec4 o, in vec2 p) { o.rgb += vec3(iTime + 0.2, 0.4 * iResolution.x, 0.6 * round(tanh(9.0))); }",
    ),
    (
        "a Shadertoy entry point behind a macro",
        "#define mainImage(o, p) o = vec4(0.2, 0.4, 0.6, 0.0) + 0.0 * texture2D(iChannel0, p) * textureLod(iChannel0, p, 2.0)",
    ),
    (
        "a main that wraps mainImage",
        "uniform vec2 resolution; void mainImage(out vec4 o, vec2 p) { o = vec4(0.2, 0.4, 0.6, 1.0) * resolution.x; }
         void main() { mainImage(gl_FragColor, gl_FragCoord.xy); }",
    ),
    ("a macro built on a built-in", "#define iTime (iTime + 0.2)\nvoid mainImage(out vec4 o, vec2 p) { o = vec4(1, 2, 3, 0) * iTime; }"),
("fold marks", "#region Main\nvoid main() { #region it's here\n gl_FragColor = vec4(0.2, 0.4, 0.6, 1.0);\n} #endregion"),
("initial values behind #if and in a list", "#ifdef NEVER\nuniform float r = 1.0;\n#else\nuniform float r = 0.2;\n#endif\n\
 uniform float g = 0.4, b = 0.3 * 2.0; void main() { gl_FragColor = vec4(r, g, b, 1.0); }"),
("an output for another version", "#if __VERSION__ >= 300\nout vec4 o;\n#endif\nvoid main() { gl_FragColor = vec4(0.2, 0.4, 0.6, 1.0); }"),
("outputs out of order", "#version 330\nlayout(location = 1) out vec4 glow; layout(location = 0) out vec4 o;
         void main() { glow = vec4(1.0); o = vec4(0.2, 0.4, 0.6, 1.0); }"),
("macros for a qualifier and a size", "#define VARY varying\n#define N 2\nVARY vec4 v_vColour; VARY vec2 taps[N];
         void main() { gl_FragColor = v_vColour * vec4(0.2, 0.4, 0.6, 1.0); }"),
("a cube that is not read", "extern CubeImage sky;
         vec4 effect(vec4 c, Image t, vec2 s, vec2 p) { return vec4(0.2, 0.4, 0.6, 1.0); }"),
("variables in macros", "#define Main void mainImage(out vec4 Q, vec2 U)\n#define F for (int i, n; i++ < 2;)\n\
#define ADD(x) { float d; d += x; Q.b += d; }\nMain { F Q.rg += vec2(0.1, 0.2) + float(n); ADD(0.6) }"),
("a main for another host", "#ifdef OTHER\nvoid main() {}\n#endif\nvoid mainImage(out vec4 o, vec2 p) { o = vec4(0.2, 0.4, 0.6, 1.0); }"),
("branches that each open a function",
        "#ifdef NEVER\nvec3 pick(int n) {\n#else\nvec3 pick() {\n#endif\n return vec3(0.2, 0.4, 0.0); }
         uniform float flat = 0.6; void main() { gl_FragColor = vec4(pick().xy, flat, 1.0); }",
    ),
];

#[test]
fn what_real_shaders_contain_works_on_every_gl_version() {
    let scratch = Scratch::new();
    for (what, shader) in ODDITIES {
        for gl in GL_VERSIONS {
            println!("{what} on {gl}");
            assert_near(scratch.color(shader, &format!("--gl {gl}")), [51, 102, 153]);
        }
    }
}

#[test]
fn gamemaker_pairs_load_by_either_name_or_from_one_file() {
    let scratch = Scratch::new();
    scratch.copy_folder("tests/shaders/gamemaker");
    let text = |name| std::fs::read_to_string(scratch.path(name)).unwrap();
    let marker = "//######################_==_YOYO_SHADER_MARKER_==_######################@~";
    scratch.write(
        "old.shader",
        format!("{}{marker}{}", text("pair.vsh"), text("pair.fsh")),
    );
    scratch.write("UPPER.VSH", text("pair.vsh"));
    scratch.write("UPPER.FSH", text("pair.fsh"));
    for (file, gl) in ["pair.fsh", "pair.vsh", "old.shader", "UPPER.FSH"]
        .into_iter()
        .zip(GL_VERSIONS)
    {
        let picture = scratch.render(&format!("{file} --texture globe.png --gl {gl}"));
        assert_near(rgb(&picture, 79, 120), [0, 0, 0]);
        assert_near(rgb(&picture, 480, 120), [96, 32, 128]);
    }
}

#[test]
fn a_lone_fragment_shader_gets_its_varyings() {
    let scratch = Scratch::new();
    scratch.write(
        "lone.fsh",
        "varying vec2 v_uv; varying vec3 v_vColor; varying vec2 v_vPosition;
         void main() { gl_FragColor = texture2D(gm_BaseTexture, v_uv) * vec4(v_vColor, step(v_vPosition.y, 240.0)); }",
    );
    let (picture, input) = (
        scratch.render("lone.fsh --texture over.png"),
        scratch.open("over.png"),
    );
    assert_eq!(
        [rgb(&picture, 100, 100), rgb(&picture, 100, 300)],
        [rgb(&input, 100, 100), [0; 3]]
    );
}

#[test]
fn sandbox_and_shadertoy_have_y_up() {
    let scratch = Scratch::new();
    scratch.write(
        "sandbox.glsl",
        "uniform vec2 mouse, resolution; varying vec2 surfacePosition;
         void main() { gl_FragColor = vec4(gl_FragCoord.y / resolution.y, mouse.y, surfacePosition.x + 2.0 / 3.0, 1.0); }",
    );
    scratch.write(
        "toy.glsl",
        "void mainImage(out vec4 c, vec2 p) { c = vec4(p.y, iMouse.y, iFrame, 0) / iResolution.y; }",
    );
    assert_near(
        rgb(&scratch.render("sandbox.glsl --mouse 0,96"), 96, 120),
        [191, 204, 51],
    );
    assert_near(
        rgb(&scratch.render("toy.glsl --mouse 0,96 --time 1.6"), 96, 120),
        [191, 204, 51],
    );

    scratch.write(
        "channel.glsl",
        "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel1, p / iChannelResolution[1].xy + 1.0); }",
    );
    let picture = scratch.render("channel.glsl --texture globe.png --texture over.png");
    assert_eq!(
        difference(&picture, &scratch.open("over.png"), 1).pixels_over,
        0
    );
}

#[test]
fn the_backbuffer_starts_at_zero_and_holds_the_last_frame() {
    let scratch = Scratch::new();
    scratch.write(
        "trail.frag",
        "uniform sampler2D backbuffer; uniform vec2 resolution;
         void main() { vec2 uv = gl_FragCoord.xy / resolution; vec4 old = texture2D(backbuffer, uv);
           gl_FragColor = vec4(old.r + 0.2 * step(0.5, uv.y), old.a, 0.0, 0.4); }",
    );
    scratch
        .run("render trail.frag --size 2x2 --frames 3 --fps 60 -o f%d.png")
        .exits(0);
    let column = |name| [0, 1].map(|y| rgb(&scratch.open(name), 0, y));
    // The site shows colour times alpha, and keeps the colour itself for the next frame.
    assert_eq!(column("f0.png"), [[20, 0, 0], [0, 0, 0]]);
    assert_eq!(column("f2.png"), [[61, 41, 0], [0, 41, 0]]);
}

#[test]
fn dialect_overrides_what_the_contents_suggest() {
    let scratch = Scratch::new();
    scratch.write(
        "half.glsl",
        "void main() { gl_FragColor = vec4(0.8, 0.8, 0.8, 0.5); }",
    );
    assert_near(
        rgb(&scratch.render("half.glsl --dialect glsl"), 0, 0),
        [204; 3],
    );
    assert_near(rgb(&scratch.render("half.glsl"), 0, 0), [102; 3]);
}

#[test]
fn what_cannot_run_is_named() {
    let scratch = Scratch::new();
    for (text, cause) in [
        (
            "float4 main(float2 uv : TEXCOORD0) : SV_Target { return float4(uv, 0, 1); }",
            "is HLSL",
        ),
        (
            "Shader \"Hidden/X\" { SubShader { Pass { } } }",
            "ShaderLab",
        ),
        (
            "\nextern CubeImage sky; vec4 effect(vec4 c, Image t, vec2 s, vec2 p) { return Texel(sky, c.xyz); }",
            "x.glsl:2: `sky` is a samplerCube",
        ),
        (
            "uniform sampler3D fog; void main() { gl_FragColor = texture(fog, vec3(0.5)); }",
            "volume",
        ),
        (
            "void main() { gl_Position = gm_Matrices[4][0]; }",
            ".fsh file",
        ),
        ("", "has no `effect`, `mainImage` or `main`"),
    ] {
        scratch.write("x.glsl", text);
        scratch.run("render x.glsl -o x.png").fails(cause);
    }
}

#[test]
fn an_error_quotes_the_users_line_and_names_on_every_gl_version() {
    let scratch = Scratch::new();
    scratch.write("bad.glsl", "/* one\n two */ #define A /* three\n */ 1.0\nvec4 effect(vec4 c, Image texture, vec2 s, vec2 p) {\n  float texture = A; // again\n  return c;\n}");
    let marker = "//######################_==_YOYO_SHADER_MARKER_==_######################@~";
    scratch.write(
        "bad.shader",
        format!("void main() {{\ngl_Position = vec4(0.0); }}\n{marker}void main() {{\n\ngl_FragColor = nope; }}"),
    );
    scratch.write("bad.vsh", "void main() {\n  gl_Position = nope;\n}");
    scratch.write(
        "bad.fsh",
        "void main() { gl_FragColor = texture2D(gm_BaseTexture, vec2(0.0)); }",
    );
    for gl in GL_VERSIONS {
        let run = |file| scratch.run(&format!("render {file} --gl {gl} -o x.png"));
        let error = run("bad.glsl")
            .fails("bad.glsl:5: ")
            .says("5 |   float texture = A; // again")
            .says("texture'")
            .err;
        assert!(!error.contains("qfx"), "{error}");
        run("bad.shader")
            .fails("bad.shader:5: ")
            .says("5 | gl_FragColor = nope; }");
        run("bad.fsh").fails("bad.vsh:2: ");
    }
}

#[test]
fn each_vendors_log_format_is_read() {
    use quadfx::parse_log_entry;
    for (text, message) in [
        ("0:12(5): error: `x' undeclared", "`x' undeclared"),
        (
            "0(12) : error C1503: undefined variable \"x\"",
            "error C1503: undefined variable \"x\"",
        ),
        (
            "ERROR: 0:12: error(#143) Undeclared identifier: x",
            "error(#143) Undeclared identifier: x",
        ),
        (
            "ERROR: 0:12: 'x' : undeclared identifier ",
            "'x' : undeclared identifier",
        ),
    ] {
        let entry = parse_log_entry(text).unwrap();
        assert_eq!(
            (entry.line, entry.is_warning, entry.message),
            (12, false, message)
        );
    }
    for text in [
        "0:3(1): warning: unused",
        "0(3) : warning C7050: unset",
        "WARNING: 0:3: 'x' : deprecated",
    ] {
        assert!(parse_log_entry(text).unwrap().is_warning);
    }
    assert_eq!(
        parse_log_entry("ERROR: error(#273) 1 compilation errors.  No code generated"),
        None
    );
}
