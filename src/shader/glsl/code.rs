//! One stage's whole text: a shader inside a prelude.

use std::ops::Range;

/// Where a prelude takes the text that it surrounds.
pub const MARKER: &str = "#pragma shader";

#[derive(Clone)]
pub struct Code {
    pub text: String,
    /// The lines that are the shader's own, counted from 0.
    pub shader_lines: Range<usize>,
}

impl Code {
    /// Puts `body` where the prelude has its marker.
    pub fn new(prelude: &str, body: &str) -> Code {
        let (before, after) = prelude
            .split_once(MARKER)
            .expect("every prelude has the marker");
        let first = count_line_ends(before);
        Code {
            text: [before, body, "\n", after].concat(),
            shader_lines: first..first + count_line_ends(body) + 1,
        }
    }

    /// The same lines with other contents.
    pub fn with_text(&self, text: String) -> Code {
        Code {
            text,
            shader_lines: self.shader_lines.clone(),
        }
    }

    /// Puts this code where an outer prelude has its marker.
    pub fn inside(&self, prelude: &str) -> Code {
        let outer = Code::new(prelude, &self.text);
        let offset = outer.shader_lines.start;
        Code {
            text: outer.text,
            shader_lines: offset + self.shader_lines.start..offset + self.shader_lines.end,
        }
    }

    /// What stands before the shader, the shader, and what stands after it.
    pub fn split(&self) -> [&str; 3] {
        let [start, end] = [self.shader_lines.start, self.shader_lines.end].map(|line| {
            let lines = self.text.split_inclusive('\n');
            lines.take(line).map(str::len).sum()
        });
        [
            &self.text[..start],
            &self.text[start..end],
            &self.text[end..],
        ]
    }
}

fn count_line_ends(text: &str) -> usize {
    text.matches('\n').count()
}
