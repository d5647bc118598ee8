//! Seeded property tests of our own parsers and maths.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use quadfx::Interface;
use quadfx::{Coverage, Disc};
use quadfx::{DIALECTS, Define, Glsl, Part, Shader, Source, parse_log_entry, translate};
use quadfx::{Letterbox, Point, Rect, Region, Size};
use quadfx::{LuaFile, Setting, Value};
use quadfx::{Summary, preprocess};
use quadfx::{clean, tokenize, unify_line_ends};

/// Pieces of GLSL in any order, which reach more of the parser than random characters do.
fn glsl_soup() -> impl Strategy<Value = String> {
    let pieces = "\n|\n|\r\n|\r| |\\|\\\n|/*|*/|//|#|#if|#else|#endif|#define|#define a(b)|##|#undef|#version|#extension|(|)|{|}|[|]|,|;|;|=|-|.|1|2.5e-|0x1f|\
        float|vec4|void|mat2|struct|S|uniform|varying|in|out|const|precision|highp|layout|sampler2D|a|b|main|effect|position|mod|\
        texture|gl_FragColor|float a|uniform vec2 b = vec2(1.0)|struct S {|void main() {|for (int i;|\u{a0}|表|\0";
    let piece = (
        prop::sample::select(pieces.split('|').collect::<Vec<_>>()),
        prop::sample::select(vec![" ", " ", ""]),
    );
    prop::collection::vec(piece, 0..60)
        .prop_map(|pieces| pieces.into_iter().flat_map(<[&str; 2]>::from).collect())
}

/// Lua that holds no shader, though it may look so.
const LUA: [&str; 7] = [
    "-- [[vec4 effect(",
    "--[==[ ]]\n[[vec4 effect()]] ]==]",
    "a = '[[vec4 effect('",
    "a = \"\\\"[[\"",
    "b = t[u[1]]",
    "c = [[no\nshader]]",
    "d = 1 - -2\r",
];

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 400, ..Config::default() })]

    #[test]
    fn the_scanner_keeps_every_line(text in prop_oneof![glsl_soup(), any::<String>()]) {
        let cleaned = clean(&text);
        prop_assert!(cleaned.is_ascii());
        prop_assert_eq!(cleaned.matches('\n').count(), unify_line_ends(&text).matches('\n').count());
        for token in tokenize(&cleaned) {
            prop_assert!(cleaned[token.start..].starts_with(token.text));
            prop_assert_eq!(cleaned[..token.start].matches('\n').count(), token.line);
        }
    }

    #[test]
    fn translation_never_panics_and_keeps_line_numbers(soup in glsl_soup(), dialect in 0..DIALECTS.len()) {
        // The lines in between end any comment, directive or statement that the soup left open.
        let text = format!("{soup} \n/**/ \n;;;;;;;;;;\nlandmark");
        let line = unify_line_ends(&text).matches('\n').count();
        let source = Source::new(Part::new("soup", &text), None);
        let shader = Shader::new(source, Some(DIALECTS[dialect]), &[], &[]).unwrap();
        for glsl in [Glsl::V330, Glsl::Es100Mediump] {
            Interface::of(&shader, glsl).unwrap();
            let translation = translate(&shader, glsl).unwrap();
            let code = if shader.fragment.is_some() { translation.fragment } else { translation.vertex };
            let found = code.text.lines().position(|line| line.contains("landmark"));
            // An `#if` may leave it out, and a macro's open bracket may take it in.
            if found.is_some() || !soup.contains('#') {
                prop_assert_eq!(found, Some(code.shader_lines.start + line));
            }
        }
    }

    #[test]
    fn a_condition_has_the_value_that_rust_gives_it(a in -99..99i32, b in 1..99i32, c in 0..4i32) {
        let wanted = i32::from((a + b * c - (a << c)) / b % 7 <= c || (a & b == c && a != 0));
        let text = format!(
            "#define TIMES(x, y) (x) * (y)\n#if (A + TIMES(B, {c}) - (A << {c})) / B % 7 <= {c} || (A & B) == {c} && !!A && defined A\n1\n#elif !defined(C)\n0\n#else\n2\n#endif"
        );
        let live = preprocess(&format!("#define A ({a})\n#define B {b:#x}\n"), &text).unwrap();
        prop_assert_eq!(live.trim(), wanted.to_string());
        prop_assert_eq!(live.matches('\n').count(), text.matches('\n').count());
    }

    #[test]
    fn small_parsers_never_panic(text in "[0-9a-z_=,.:()\\[\\] x×é@#\n-]{0,16}") {
        let _ = (text.parse::<Size>(), text.parse::<Region>(), text.parse::<Setting>(), parse_log_entry(&text));
    }

    #[test]
    fn an_option_that_parses_stays_on_one_line(
        name in "[ab\n]{1,3}",
        values in prop::collection::vec("\n?(1|0\\.\\.1@\n?2|mouse\\.x|#10203[04]|@)\n?", 1..3),
    ) {
        let text = format!("{name}={}", values.join(","));
        if let Ok(define) = text.parse::<Define>() {
            prop_assert_eq!(define.directive().lines().count(), 1);
        }
        if let Ok(setting) = text.parse::<Setting>() {
            prop_assert_eq!(setting.to_string().lines().count(), 1);
            prop_assert_eq!(setting.to_string().parse(), Ok(setting));
        }
    }

    #[test]
    fn a_printed_setting_gives_the_shader_the_same_values(values in prop::collection::vec(-1e30f32..1e30, 1..5)) {
        let setting = Setting { name: "a[1].b".into(), values: values.iter().map(|&value| Value::Fixed(value.into())).collect() };
        let again: Setting = setting.to_string().parse().unwrap();
        prop_assert_eq!(again.values.iter().map(|value| value.at(0.0, [0.0; 2]) as f32).collect::<Vec<_>>(), values);
    }

    #[test]
    fn a_range_stays_between_its_ends_and_repeats(from in -1e3..1e3f64, to in -1e3..1e3f64, seconds in 0.01..100.0f64, time in -1e4..1e4f64) {
        let range: Value = format!("{from}..{to}@{seconds}").parse().unwrap();
        let value = range.at(time, [0.0; 2]);
        prop_assert!((from.min(to)..=from.max(to)).contains(&value));
        prop_assert!((range.at(time + seconds, [0.0; 2]) - value).abs() < 1e-4);
    }

    #[test]
    fn a_shader_in_lua_is_found_on_its_line(pieces in prop::collection::vec(prop::sample::select(&LUA[..]), 0..20), soup in "[-\\[\\]=\"'\\\\\n a]{0,30}") {
        LuaFile::parse("soup", soup.as_bytes());
        let before = pieces.join("\n") + "\n";
        let lua = LuaFile::parse("a.lua", format!("{before}s = [=[vec4 effect(x[y[0]])]=]").as_bytes());
        prop_assert_eq!(lua.shader_count(), 1);
        prop_assert_eq!(lua.source(1).unwrap().main.place(0).1, before.lines().count() + 1);
    }

    #[test]
    fn a_letterbox_fits_is_centred_and_maps_back(sides in prop::array::uniform4(1..4000u32)) {
        let (canvas, window) = (Size::new(sides[0], sides[1]), Size::new(sides[2], sides[3]));
        let letterbox = Letterbox::new(canvas, window);
        let Rect { x, y, .. } = letterbox.area;
        prop_assert!(x > -1e-6 && y > -1e-6 && x.min(y) < 1e-6);
        let (found, wanted) = (letterbox.to_canvas(window.rect().centre()), canvas.rect().centre());
        prop_assert!((found.x - wanted.x).hypot(found.y - wanted.y) < 1e-6);
    }

    #[test]
    fn a_disc_leaves_out_only_what_cannot_show(
        (x, y) in (-50.0..150.0, -50.0..150.0),
        (radius_x, radius_y) in (0.1..120.0, 0.1..120.0),
        feather in 0.0..9.0,
    ) {
        let disc = Disc { centre: Point::new(x, y), radius_x, radius_y, feather };
        let area = Rect::new(3.0, 5.0, 61.0, 50.0);
        for coverage in [disc.strips(area, true), disc.bounds(area, true)] {
            let Coverage::Patches(patches) = coverage else { panic!("nothing is left out") };
            for (column, row) in (3..64).flat_map(|x| (5..55).map(move |y| (x.into(), y.into()))) {
                let pixel = Rect::new(column, row, 1.0, 1.0);
                let hits = patches.iter().filter(|patch| patch.area.covers(pixel));
                let (dx, dy) = (column + 0.5 - x, row + 0.5 - y);
                let reach = |grown: f64| (dx / (radius_x + grown)).hypot(dy / (radius_y + grown));
                match hits.collect::<Vec<_>>()[..] {
                    [] => prop_assert!(reach(feather) > 1.0),
                    [patch] => prop_assert!(!patch.is_opaque || reach(0.0) < 1.0),
                    _ => prop_assert!(false, "a pixel is drawn twice"),
                }
            }
        }
    }

    #[test]
    fn a_summary_is_in_order(samples in prop::collection::vec(0.01..100.0, 1..300)) {
        let Summary { median_ms, median_interval_ms: [low, high], p95_ms, p99_ms, worst_ms, .. } = Summary::of(samples).unwrap();
        prop_assert!([low, median_ms, high, worst_ms].is_sorted() && [median_ms, p95_ms, p99_ms, worst_ms].is_sorted());
    }
}
