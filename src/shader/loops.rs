//! Finds a loop that plainly never ends. Timing a frame cannot always tell: a software driver cuts
//! every loop short, and would draw a picture where a GPU hangs.

use super::expansion::expand;
use super::problem::Problem;
use super::scanner::tokenize;
use super::{Define, Part, Source};

/// The first loop that has no way out, and whose condition stays true whatever happens.
pub fn find_endless(source: &Source, defines: &[Define]) -> Option<Problem> {
    let directives: String = defines.iter().map(Define::directive).collect();
    source.parts().find_map(|part| find_in(part, &directives))
}

fn find_in(part: &Part, directives: &str) -> Option<Problem> {
    let (directives, code) = (tokenize(directives), tokenize(&part.cleaned));
    let tokens = expand(&directives, &code).ok()?;
    let words: Vec<&str> = tokens.iter().map(|token| token.text.as_ref()).collect();
    // Any function that a loop calls might leave it this way.
    if words.contains(&"discard") {
        return None;
    }
    let start = (0..words.len()).find(|&start| is_endless(&words[start..]))?;
    let problem = Problem::at(part, tokens[start].line, "this is a loop that never ends");
    Some(problem.with_fix("step its counter towards the limit, or give it a `break`"))
}

/// Whether the words start with such a loop.
fn is_endless(words: &[&str]) -> bool {
    let ["for" | "while", "(", ..] = words else {
        return false;
    };
    let head = enclosed(&words[1..]);
    let counter = match head {
        ["true"] | [";", ";"] => None,
        _ => match runaway_counter(head) {
            Some(counter) => Some(counter),
            None => return false,
        },
    };
    let Some(body) = body(words.get(head.len() + 3..).unwrap_or_default()) else {
        return false;
    };
    let can_leave = body.iter().any(|word| matches!(*word, "break" | "return"));
    !can_leave && !counter.is_some_and(|counter| may_change(counter, body))
}

/// The counter of a `for` whose step takes it away from its limit, as in `int i = 0; i < 9; i--`.
fn runaway_counter<'a>(head: &[&'a str]) -> Option<&'a str> {
    let parts: Vec<&[&str]> = head.split(|word| *word == ";").collect();
    let [
        ["int" | "float" | "number", counter, "=", start],
        condition,
        step,
    ] = parts[..]
    else {
        return None;
    };
    let ([tested, sign, limit] | [tested, sign, "=", limit]) = condition else {
        return None;
    };
    let number = |text: &str| text.parse::<f64>().ok();
    let away = match *sign {
        "<" if number(start)? < number(limit)? => "-",
        ">" if number(start)? > number(limit)? => "+",
        _ => return None,
    };
    let runs_away = match *step {
        [] => true,
        [name, sign, "=", by] => [name, sign] == [*counter, away] && number(by).is_some(),
        _ => *step == [*counter, away, away] || *step == [away, away, *counter],
    };
    (tested == counter && runs_away).then_some(*counter)
}

/// A block, or one plain statement. Anything else is not looked into.
fn body<'a>(words: &'a [&'a str]) -> Option<&'a [&'a str]> {
    match *words.first()? {
        "{" => Some(enclosed(words)),
        // A semicolon follows the `while` of a `do`, whose body came before.
        ";" | "if" | "for" | "while" | "do" | "switch" => None,
        _ => words.split(|word| *word == ";").next(),
    }
}

fn may_change(variable: &str, body: &[&str]) -> bool {
    let at = |index: usize| body.get(index).copied().unwrap_or_default();
    let mut uses = (0..body.len()).filter(|&index| body[index] == variable);
    uses.any(|index| {
        let before = [2, 1].map(|back| at(index.wrapping_sub(back)));
        let after = [1, 2].map(|ahead| at(index + ahead));
        let is_stepped = [before, after]
            .iter()
            .any(|pair| matches!(pair, ["+", "+"] | ["-", "-"]));
        // A function may take it as `out`.
        let is_argument = matches!(before[1], "(" | ",") && matches!(after[0], ")" | ",");
        is_stepped || after.contains(&"=") || (is_argument && before != ["float", "("])
    })
}

/// What stands between the bracket that the words start with and its partner.
fn enclosed<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    let mut depth = 0;
    let end = words.iter().position(|word| {
        depth += i32::from(matches!(*word, "(" | "{")) - i32::from(matches!(*word, ")" | "}"));
        depth == 0
    });
    &words[1..end.unwrap_or(words.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_loop_without_any_way_out_is_endless() {
        let is_found = |code: &str| find_in(&Part::new("a.frag", code), "").is_some();
        for code in [
            "for (int i = 0; i < 10; i--) s += float(i);",
            "for (float x = 9.0; x >= 0.0; x += 0.5) { s += x * 2.0; }",
            "for (int i = 0; i < 10;) { s += 1.0; }",
            "#define N 10\nfor (int i = 0; i <= N; --i) s++;",
            "while (true) { s += 1.0; } return s;",
        ] {
            assert!(is_found(code), "{code}");
        }
        for code in [
            "for (int i = 0; i < 10; i++) s += 1.0;",
            "for (int i = 10; i < 0; i--) s += 1.0;",
            "for (int i = 0; i < 10; i--) i += 2;",
            "for (int i = 0; i < 10;) s += a[i++];",
            "for (int i = 0; i < 10;) advance(i);",
            "for (int i = 0; i < 10; i -= step) s += 1.0;",
            "for (;;) if (s < 1.0) s += 0.1; else break;",
            "#define LEAVE return s\nwhile (true) { if (s > 1.0) LEAVE; }",
            "do { break; } while (true);",
            "void stop() { discard; } while (true) { stop(); }",
            "for (",
        ] {
            assert!(!is_found(code), "{code}");
        }
    }
}
