//! The usual fix for each of the compilers' usual complaints.

use crate::shader::dialects::{Advice, Build, Dialect, Shader};
use crate::shader::glsl::initial_values::literal_values;
use crate::shader::glsl::outline::{Outline, Storage};
use crate::shader::glsl::{Glsl, Problem, Stage, builtins};

const SEND_IT: &str = "leave out the `= ...`, and send the value from your game";
const CHECK_THE_NAME: &str =
    "check the name; if your game puts another file before this one, give that to --prepend";
const WRITE_FLOATS: &str =
    "GLSL ES does not turn integers into floats: write `2.0` for `2`, and `float(n)` for `n`";

/// Both glslang's phrases and Mesa's are listed.
const GENERAL: &[Advice] = &[
    (
        &["must be statically unrollable", "ooping not supported"],
        "this GPU has no loops; give each a small constant bound, so that the driver can unroll it",
    ),
    (
        &[
            "cannot use uniform initializer",
            "'initializer' : not supported",
            "cannot initialize uniform",
            "cannot initialize this type of qualifier",
        ],
        SEND_IT,
    ),
    (
        &[
            "non-constant global initializer",
            "must be a constant expression",
        ],
        "give the global its value inside a function, or make all that it uses `const`",
    ),
    (
        &["'%' :", "'%=' :", "operator '%'"],
        "write `mod(float(a), float(b))`, or `a - a / b * b`",
    ),
    (
        &["bitwise", "bit shift", "bit-wise"],
        "this GLSL has no bit operations; use `floor`, `mod` and powers of two",
    ),
    (
        &["float suffix", "floating-point suffix"],
        "write `1.0` for `1.0f`",
    ),
    (&["'round'"], "write `floor(x + 0.5)`"),
    (&["'trunc'"], "write `sign(x) * floor(abs(x))`"),
    (&["'tanh'", "'sinh'", "'cosh'"], "write it with `exp`"),
    (
        &["'textureSize'", "'texelFetch'"],
        "send the texture's size as a uniform, and read it by coordinates from 0 to 1",
    ),
    (
        &[
            "'transpose'",
            "'inverse'",
            "'determinant'",
            "'isnan'",
            "'isinf'",
        ],
        "this GLSL lacks that function; write your own under another name",
    ),
    (&["'texture' : no matching"], "write `texture2D`"),
    (
        &[
            "no function with name 'dFd",
            "no function with name 'fwidth'",
        ],
        "this driver has no derivatives; work a pixel's size out from the resolution",
    ),
    (
        &["'dFdx'", "'dFdy'", "'fwidth'"],
        "start the shader with `#extension GL_OES_standard_derivatives : enable`",
    ),
    (
        &[
            "redefinition of built-in",
            "redefine built-in",
            "cannot redefine or overload built-in",
        ],
        "rename your function, or remove it and use the built-in one",
    ),
    (&["line continuation"], "write it on one line"),
    (
        &[
            "array initializer",
            "arrayed constructor",
            "array constructor",
            "array assignment",
        ],
        "declare the array bare, and fill it element by element in a function",
    ),
    (&["'switch'", "'case'"], "write it with `if` and `else`"),
    (
        &["'uint'", "'uvec", "unsigned literal"],
        "this GLSL has no unsigned integers; use `int` or `float`",
    ),
    (
        &["inductive", "while loops", "do-while", "Loop index"],
        "WebGL 1 wants `for (int i = 0; i < CONSTANT; i++)`; loop to a constant, and `break` at your bound",
    ),
    (
        &["Non-constant-index", "variable indexing"],
        "WebGL 1 indexes only by constants and loop counters; loop over the array, and pick with `if`",
    ),
    (
        &["requires declaration of default precision"],
        "start the shader with `precision mediump float;`",
    ),
    (
        &[
            "Reserved word",
            "reserved word",
            "syntax error, unexpected FLAT",
            "syntax error, unexpected SMOOTH",
            "unexpected LAYOUT",
        ],
        "this GLSL keeps that word for itself; if it is your name, change it",
    ),
    (&["'#version'"], "remove the #version line"),
    (
        &["Recursion", "recursion"],
        "GLSL has no recursion; write a loop",
    ),
];

/// Adds the usual fix to each problem that has none.
pub fn add_fixes(problems: &mut [Problem], shader: &Shader) {
    for problem in problems.iter_mut().filter(|problem| problem.fix.is_none()) {
        problem.fix = usual_fix(&problem.message, shader).map(String::from);
    }
    if problems
        .iter()
        .any(|problem| problem.fix.as_deref() == Some(SEND_IT))
    {
        add_send_lines(problems, shader);
    }
}

fn usual_fix(message: &str, shader: &Shader) -> Option<&'static str> {
    let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
    let Dialect { advice, .. } = shader.dialect;
    if let Some((_, fix)) = advice
        .iter()
        .chain(GENERAL)
        .find(|(phrases, _)| mentions(phrases))
    {
        return Some(fix);
    }
    let mixes_types = mentions(&["int'", " int "]) && mentions(&["float", "vec", "mat"]);
    let needs_conversion = mentions(&[
        "implicitly convert",
        "matching return type",
        "function's return type",
        "conversion on return",
    ]);
    if mixes_types || needs_conversion {
        Some(WRITE_FLOATS)
    } else if mentions(&["no matching overloaded"]) && is_declared(message, shader) {
        Some(
            "check its arguments' types; GLSL ES wants `pow(x, 2.0)`, not `pow(x, 2)`, and older \
             GLSL has `min`, `max`, `abs` and `clamp` for floats only",
        )
    } else if mentions(&[
        "no matching overloaded",
        "undeclared",
        "no function with name",
    ]) {
        Some(CHECK_THE_NAME)
    } else {
        None
    }
}

/// Whether the function that a message quotes is built in, or the shader's own.
fn is_declared(message: &str, shader: &Shader) -> bool {
    let name = message.split('\'').nth(1).unwrap_or_default();
    let mut outlines = shader.parts().map(|part| Outline::of(&part.cleaned));
    name == "Texel"
        || name.starts_with("texture")
        || builtins::is_function(name)
        || outlines.any(|outline| outline.function(name).is_some())
}

/// Writes out the line of the game's code that takes the place of each initial value.
fn add_send_lines(problems: &mut [Problem], shader: &Shader) {
    for stage in [Stage::Fragment, Stage::Vertex] {
        let live = shader.live_code(Build::for_drawing(Glsl::Es100), stage);
        let (Some(part), Ok(live)) = (shader.part(stage), live) else {
            continue;
        };
        let outline = Outline::of(live.split()[1]);
        for uniform in outline.globals(Storage::Uniform) {
            let Some(values) = literal_values(&outline, uniform) else {
                continue;
            };
            let texts = values.iter().map(|&value| match uniform.type_name {
                "bool" => (value != 0.0).to_string(),
                _ => value.to_string(),
            });
            let values = texts.collect::<Vec<_>>().join(", ");
            let (file, line) = part.place(outline.line(uniform.position));
            let problem = problems
                .iter_mut()
                .find(|problem| (&*problem.file, problem.line) == (file, Some(line)));
            if let Some(Problem { fix: Some(fix), .. }) = problem
                && let Some(send) = (shader.dialect.send_line)(uniform.name, &values)
                && fix.starts_with(SEND_IT)
                && !fix.contains(&send)
            {
                *fix += &format!(": `{send}`");
            }
        }
    }
}
