//! What is wrong with a scenario file, and where.

use crate::text::count;

const MISTAKES_SHOWN: usize = 20;

#[derive(Debug, PartialEq)]
pub struct Mistake {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

/// One line for each mistake, in the `file:line:column` form that editors and terminals link.
pub fn describe_mistakes(file: &str, mistakes: &[Mistake]) -> String {
    let shown = mistakes.iter().take(MISTAKES_SHOWN);
    let mut lines: Vec<String> =
        shown.map(|Mistake { line, column, message }| format!("{file}:{line}:{column}: {message}")).collect();
    if mistakes.len() > MISTAKES_SHOWN {
        lines.push(format!("{file} has {}.", count(mistakes.len() - MISTAKES_SHOWN, "more mistake")));
    }
    lines.join("\n")
}
