//! Each mistake gets a message that names it, exit code 2, and leaves the output as it was.

use std::fs;

use crate::support::{Scratch, noise};

#[test]
fn mistakes_are_named() {
    let scratch = Scratch::new();
    scratch.write(
        "cut.png",
        &fs::read(scratch.path("over.png")).unwrap()[..3000],
    );
    image::DynamicImage::from(noise(200, 200, 1))
        .into_rgb8()
        .save(scratch.path("whole.jpg"))
        .unwrap();
    scratch.write(
        "cut.jpg",
        &fs::read(scratch.path("whole.jpg")).unwrap()[..9000],
    );
    scratch.write("text.png", "not an image");
    scratch.save("wide.png", &noise(16385, 1, 1));
    scratch.write("huge.glsl", " ".repeat((1 << 20) + 1));
    scratch.write(
        "quotes.glsl",
        "void main() {\n gl_FragColor = vec4(1.0 − 0.5);\n}",
    );
    scratch.write(
        "long.glsl",
        format!(
            "uniform float x; void main() {{ gl_FragColor.r = {}x; }}",
            "x+".repeat(30_000)
        ),
    );
    scratch.write("deep.glsl", format!("void main() {}", "{".repeat(100_000)));
    scratch.write("binary.glsl", [1, 0, 2, 0, 3]);
    scratch.write("out.png", "precious");
    for (arguments, cause) in [
        ("plnet", "did you mean `planet`?"),
        ("xyzzy", "there are: circle, moon"),
        ("gone.glsl", "cannot read gone.glsl"),
        ("huge.glsl", "limit of 1 MiB"),
        ("long.glsl", "long.glsl:1: the limit is 8000 tokens"),
        ("deep.glsl", "256 levels"),
        ("/dev/zero", "limit of 1 MiB"),
        ("binary.glsl", "not a text file"),
        ("quotes.glsl", "quotes.glsl:2: `−` (U+2212)"),
        ("--texture gone.png", "gone.png"),
        ("--texture cut.png", "cut.png: it is damaged"),
        ("--texture cut.jpg", "cut.jpg: it is damaged"),
        ("--texture text.png", "text.png: it is damaged"),
        ("--texture wide.png", "16385x1, and the limit is 16384"),
        (
            "--texture over.png --texture under.png",
            "takes 1 texture(s)",
        ),
        ("water --texture over.png", "takes 0 texture(s)"),
        ("--set strat_x=1", "did you mean `start_x`?"),
        ("circle --set u_Param=1,2", "takes 3 value(s), not 2"),
        ("water-post --set _MaxIter=0", "from 1 to 256"),
        ("--set start_x", "NAME=VALUE"),
        ("--set start_x=nan", "not a finite number"),
        ("--set start_x=1e39", "not a finite number"),
        ("--time inf", "not a finite number"),
        ("--mouse 1,2,3", "two numbers"),
        ("--size 0x480", "sides from 1 to 16384"),
        ("--size 99999x1", "sides from 1 to 16384"),
        ("--fps 0", "expected 0.01"),
        ("--frames 2", "f%04d.png"),
        ("--post moon", "not a post effect"),
        ("--dialect lvoe", "did you mean `love`?"),
        ("-D A=1//", "without comments"),
        ("-D 1A", "identifier"),
    ] {
        scratch
            .run(&format!("render {arguments} -o out.png"))
            .fails(cause);
    }
    assert_eq!(fs::read(scratch.path("out.png")).unwrap(), b"precious");
    fs::create_dir(scratch.path("folder.png")).unwrap();
    for (output, cause) in [
        ("no/such.png", "does not exist"),
        ("folder.png", "is a folder"),
        ("x.webp", ".png or .gif"),
    ] {
        scratch.run(&format!("render -o {output}")).fails(cause);
    }
}

#[test]
fn a_misplaced_command_is_pointed_out() {
    for (arguments, advice) in [
        ("--gl 2.1 render planet -o x.png", "put the command first"),
        ("rendr planet", "did you mean `render`?"),
        ("planet -o x.png", "quadfx render"),
    ] {
        Scratch::new().run(arguments).fails(advice);
    }
}

#[test]
fn too_little_memory_is_a_message() {
    let scratch = Scratch::new();
    // 70 bytes that claim to be a 16000x16000 bitmap.
    let header = [
        70,
        0,
        54,
        40,
        16000,
        16000,
        1 | (24 << 16),
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        0u32,
    ];
    scratch.write(
        "vast.bmp",
        [
            b"BM".as_slice(),
            header.map(u32::to_le_bytes).as_flattened(),
        ]
        .concat(),
    );
    for command in [
        "render --texture vast.bmp -o x.png",
        "render --size 16000x16000 -o x.png",
        "compare vast.bmp vast.bmp",
    ] {
        scratch
            .shell(&format!("ulimit -v 1500000; LP_NUM_THREADS=1 $Q {command}"))
            .fails("memory");
    }
}

#[test]
fn every_commands_help_has_an_example() {
    for command in [
        "", "check", "render", "compare", "verify", "bench", "list", "info",
    ] {
        Scratch::new()
            .run(&format!("{command} --help"))
            .exits(0)
            .prints("Example")
            .prints(&format!("\n  quadfx {command}"));
    }
}

#[test]
fn an_endless_loop_is_refused_and_a_slow_one_is_drawn() {
    let scratch = crate::engines::with_cases();
    scratch.write(
        "later.glsl",
        "void mainImage(out vec4 o, vec2 p) { o = p.xyxy; while (iTime > 0.05) o = sin(cos(o)); }",
    );
    for command in [
        "render endless.glsl -o x.png",
        "render later.glsl --frames 9 -o x.gif",
        "bench later.glsl",
        "compare planet over.png --post endless.glsl",
    ] {
        scratch
            .run(command)
            .fails("cannot be drawn")
            .says("a loop that never ends");
    }
    scratch
        .run("check endless.glsl --on driver")
        .exits(1)
        .prints("a loop that never ends");
    scratch
        .run("render stutter.glsl --size 3840x2160 --time 2 -D K=60 -o x.png")
        .exits(0);
    // This driver cuts a loop short, and would draw a picture.
    scratch.write(
        "cheap.frag",
        "void main() {\n for (int i = 0; i < 9; i--) gl_FragColor.r += 0.1; }",
    );
    scratch
        .run("render cheap.frag --size 8x8 -o x.png")
        .fails("cheap.frag:2: the driver cut this short");
    // This driver has no limit of its own on a loop.
    scratch
        .with("GALLIUM_DRIVER", "softpipe")
        .run("render later.glsl --time 1 -o y.gif")
        .fails("a loop that never ends");
}

#[test]
fn what_a_compiler_would_blow_up_is_refused_at_once() {
    let scratch = Scratch::new();
    let chain = |link: fn(usize, usize) -> String| {
        (1..=40)
            .map(|level| link(level, level - 1))
            .collect::<String>()
    };
    for (start, value) in [
        (
            "#define A0 1.0\n".to_owned()
                + &chain(|a, b| format!("#define A{a} max(A{b}, A{b})\n")),
            "A40".to_owned(),
        ),
        (
            "float all[100000000];".into(),
            "all[int(gl_FragCoord.x)]".into(),
        ),
        (
            "#define TWICE(x) max(x, x)\n".into(),
            "TWICE(".repeat(40) + "1.0" + &")".repeat(40),
        ),
        (
            "#define A0 1.0\n".to_owned()
                + &chain(|a, b| {
                    format!(
                        "#define J{a}(a, b) a##b\n#define A{a} max(J{a}(A, {b}), J{a}(A, {b}))\n"
                    )
                }),
            "A40".into(),
        ),
        (
            "#define A0 1\n".to_owned()
                + &chain(|a, b| format!("#define A{a} A{b}+A{b}\n"))
                + "#if A40\n#endif\n",
            "1.0".into(),
        ),
        (
            "float f0(float x) { return x; }".to_owned()
                + &chain(|a, b| format!("float f{a}(float x) {{ return f{b}(f{b}(x)); }}")),
            "f40(p.x)".into(),
        ),
    ] {
        scratch.write(
            "s.glsl",
            format!(
                "{start}vec4 effect(vec4 c, Image t, vec2 s, vec2 p) {{ return vec4({value}); }}"
            ),
        );
        for command in [
            "render s.glsl -o x.png",
            "check s.glsl",
            "compare s.glsl --engine love",
        ] {
            scratch
                .shell(&format!("ulimit -v 2000000; $Q {command}"))
                .exits(2)
                .says("the limit is");
        }
    }
}
