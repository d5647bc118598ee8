//! The names that a driver's GLSL keeps for itself and an engine's GLSL leaves free.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use super::types::ValueType;

/// Goes in front of a shader's own name that a compiler would not accept.
pub const RENAMED: &str = "qfxu_";

/// Keywords and reserved words that came after GLSL ES 1.00, or that it never had.
const NEWER_KEYWORDS: &str = "
    active atomic_uint buffer case centroid coherent common filter flat image1D image2D image3D
    layout noperspective partition patch precise readonly resource restrict row_major sample shared
    smooth subroutine uint uvec2 uvec3 uvec4 writeonly input output half fixed packed cast";
/// The functions of which the same holds.
const NEWER_FUNCTIONS: &str = "
    acosh asinh atanh cosh sinh tanh round roundEven trunc modf isnan isinf fma frexp ldexp
    determinant inverse outerProduct transpose ftransform noise1 noise2 noise3 noise4
    floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat bitCount findLSB findMSB
    packHalf2x16 packSnorm2x16 packSnorm4x8 packUnorm2x16 packUnorm4x8
    unpackHalf2x16 unpackSnorm2x16 unpackSnorm4x8 unpackUnorm2x16 unpackUnorm4x8
    texture textureGather textureGrad textureLod textureOffset textureProj textureSize
    texelFetch texelFetchOffset texture1D texture3D shadow1D shadow2D imageSize barrier";

/// The old functions that a shader may overload, with their signatures: the result, then the
/// parameters. `T` is each of float to vec4, `M` each matrix, `f` a float and `v` a vec3.
const OLD: [(&str, &str); 15] = [
    (
        "radians degrees sin cos tan asin acos exp log exp2 log2 sqrt inversesqrt",
        "TT",
    ),
    ("abs sign floor ceil fract normalize", "TT"),
    ("atan", "TT TTT"),
    ("pow reflect", "TTT"),
    ("mod min max", "TTT TTf"),
    ("clamp", "TTTT TTff"),
    ("mix", "TTTT TTTf"),
    ("step", "TTT TfT"),
    ("smoothstep", "TTTT TffT"),
    ("length", "fT"),
    ("distance dot", "fTT"),
    ("faceforward", "TTTT"),
    ("refract", "TTTf"),
    ("cross", "vvv"),
    ("matrixCompMult", "MMM"),
];

/// Puts the shader's own names back into text from a compiler.
pub fn restore_names(text: &str) -> String {
    text.replace(RENAMED, "")
        .replace("qfx_main", "main")
        .replace("qfx_Targets", "gl_FragColor")
}

/// The name under which the driver knows a ported shader's variable.
pub fn variable_name(name: &str) -> Cow<'_, str> {
    if is_newer(name) {
        format!("{RENAMED}{name}").into()
    } else {
        name.into()
    }
}

pub fn is_newer(name: &str) -> bool {
    static NAMES: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let lists = [NEWER_KEYWORDS, NEWER_FUNCTIONS];
        lists.into_iter().flat_map(str::split_whitespace).collect()
    });
    NAMES.contains(name) || is_newer_type(name)
}

/// Such as `mat2x3`, `dmat2`, `usampler2D` and `image2DMS`, which are too many to list.
fn is_newer_type(name: &str) -> bool {
    let unsigned = name.strip_prefix(['i', 'u']).unwrap_or(name);
    let is_of_shapes = |kind: &str| {
        let shape = name.strip_prefix(kind).or(unsigned.strip_prefix(kind));
        shape.is_some_and(|shape| {
            ["1D", "2D", "3D", "Cube", "Buffer"]
                .iter()
                .any(|start| shape.starts_with(start))
        })
    };
    let is_matrix = |name: &str| name.starts_with("mat") && ValueType::named(name).is_some();
    (is_of_shapes("sampler") && !matches!(name, "sampler2D" | "samplerCube"))
        || is_of_shapes("image")
        || (is_matrix(name) && name.contains('x'))
        || name.strip_prefix('d').is_some_and(is_matrix)
}

/// Whether some GLSL has a built-in function of this name.
pub fn is_function(name: &str) -> bool {
    let others = "lessThan greaterThan equal notEqual any all not fwidth";
    let mut names = [NEWER_FUNCTIONS, others]
        .into_iter()
        .flat_map(str::split_whitespace);
    names.any(|known| known == name) || !signatures(name).is_empty()
}

/// Each overload of an old built-in function as its result and parameter types, or none.
pub fn signatures(name: &str) -> BTreeSet<Vec<&'static str>> {
    let entries = OLD
        .iter()
        .filter(|(names, _)| names.split(' ').any(|known| known == name));
    let sizes = [
        ("float", "mat2"),
        ("vec2", "mat2"),
        ("vec3", "mat3"),
        ("vec4", "mat4"),
    ];
    let expand = |pattern: &'static str| {
        sizes.map(|(vector, matrix)| {
            let type_of = |letter| match letter {
                'T' => vector,
                'M' => matrix,
                'v' => "vec3",
                _ => "float",
            };
            pattern.chars().map(type_of).collect()
        })
    };
    entries
        .flat_map(|(_, patterns)| patterns.split(' '))
        .flat_map(expand)
        .collect()
}
