//! The findings for a person to read: a table, then each reason once.

use std::collections::BTreeSet;

use super::report::{Column, Findings, Row};
use crate::system::terminal::{self, Tint};

pub fn describe(findings: &Findings) -> String {
    let mut sections = Vec::new();
    if !findings.shaders.is_empty() {
        sections.push(table(findings));
    }
    // Several effects may have one shader.
    let mut seen = BTreeSet::new();
    for reason in findings.shaders.iter().flat_map(|row| &row.problems) {
        let columns: Vec<&str> = reason.on.iter().map(|column| column.name()).collect();
        let label = Tint::Red.paint(&format!("no on {}", columns.join(", ")));
        let mut section = format!("{}\n  {label}\n", reason.problem);
        if let Some(command) = &reason.problem.show {
            section += &format!("  see it: {command}\n");
        }
        if seen.insert(section.clone()) {
            sections.push(section);
        }
    }
    let not_tried = findings.shaders.iter().flat_map(|row| &row.not_tried);
    let not_tried: BTreeSet<String> = not_tried
        .map(|(column, reason)| format!("- on {}: {reason}\n", column.name()))
        .collect();
    let is_starred = |row| (findings.on.iter()).any(|&column| rests_on_made_up_values(row, column));
    let footnote = findings.shaders.iter().any(is_starred).then(|| {
        "* with made-up values for its uniforms; a .quadfx file gives the real ones\n".to_owned()
    });
    let notes = findings
        .shaders
        .iter()
        .flat_map(|row| &row.notes)
        .map(|note| format!("note: {note}\n"));
    let passed_over = findings
        .passed_over
        .iter()
        .map(|reason| format!("passed over: {reason}\n"));
    sections.push(
        not_tried
            .into_iter()
            .chain(footnote)
            .chain(notes)
            .chain(passed_over)
            .collect(),
    );
    sections.push(summary(findings));
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn table(findings: &Findings) -> String {
    let has_counts = findings
        .shaders
        .iter()
        .any(|row| row.instructions.is_some());
    let mut header = vec!["shader", "dialect"];
    header.extend(findings.on.iter().map(|column| column.name()));
    header.extend(has_counts.then_some("instructions"));
    let mut rows = vec![header.into_iter().map(String::from).collect()];
    for row in &findings.shaders {
        let mut cells = vec![row.path.clone(), row.dialect_title.to_owned()];
        cells.extend(findings.on.iter().map(|&column| cell(row, column)));
        cells.extend(row.instructions.map(|count| count.to_string()));
        rows.push(cells);
    }
    terminal::table(&rows, usize::MAX)
}

fn cell(row: &Row, column: Column) -> String {
    match row.verdicts[&column] {
        Some(true) if rests_on_made_up_values(row, column) => Tint::Green.paint("yes*"),
        Some(true) => Tint::Green.paint("yes"),
        Some(false) => Tint::Red.paint("no"),
        None if row.not_tried.contains_key(&column) => "-".into(),
        None => "?".into(),
    }
}

fn rests_on_made_up_values(row: &Row, column: Column) -> bool {
    row.made_up_values
        && matches!(column, Column::Defined | Column::Mediump)
        && row.verdicts[&column] == Some(true)
}

fn summary(findings: &Findings) -> String {
    let total = findings.shaders.len();
    if total == 0 {
        return String::new();
    }
    let passes = |row: &&Row| row.has(true) && !row.has(false) && row.errors.is_empty();
    let passed = findings.shaders.iter().filter(passes).count();
    let mut text = format!("{passed} of {total} passed every check that applies.\n");
    if !findings.passed_over.is_empty() {
        text += &format!(
            "{} more were passed over, as listed above.\n",
            findings.passed_over.len()
        );
    }
    if let Some(driver) = &findings.driver {
        text += &format!("The driver is {driver}.\n");
    }
    text
}
