//! The usual fix for each of the compilers' usual complaints.

use crate::shader::dialects::Dialect;
use crate::shader::problem::Problem;

/// A fix, for a message that holds any of these phrases. Both glslang's and Mesa's are listed.
pub type Advice = (&'static [&'static str], &'static str);

const WRITE_FLOATS: &str =
    "GLSL ES does not turn integers into floats: write `2.0` for `2`, and `float(n)` for `n`";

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
        "leave out the `= ...`, and send the value from your game",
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

/// Adds the usual fix to a problem that has none. The dialect's advice comes first.
pub fn add_fix(problem: Problem, dialect: &Dialect) -> Problem {
    if problem.fix.is_some() {
        return problem;
    }
    let mentions = |phrases: &[&str]| {
        phrases
            .iter()
            .any(|phrase| problem.message.contains(phrase))
    };
    let known = dialect
        .advice
        .iter()
        .chain(GENERAL)
        .find(|(phrases, _)| mentions(phrases));
    let mixes_types = (mentions(&["int'", " int "]) && mentions(&["float", "vec", "mat"]))
        || mentions(&["implicitly convert"]);
    let fix = match known {
        Some((_, fix)) => fix,
        None if mixes_types
            || mentions(&[
                "matching return type",
                "function's return type",
                "conversion on return",
            ]) =>
        {
            WRITE_FLOATS
        }
        None if mentions(&["no matching overloaded"]) => {
            "check its name and its arguments' types; GLSL ES wants `pow(x, 2.0)`, not `pow(x, 2)`, \
             and older GLSL has `min`, `max`, `abs` and `clamp` for floats only"
        }
        None => return problem,
    };
    problem.with_fix(fix)
}
