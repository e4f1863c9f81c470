//! The commands, one per file, and what they share.

pub mod check;
pub mod convert;
pub mod expand;
pub mod fmt;
pub mod graph;
mod inputs;
pub mod rules;

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::anyhow;
use cfnls_format::Refusal;

use crate::terminal::printable;

/// A refusal as `file:line: cause`.
fn refused(path: &Path, text: &str, refusal: &Refusal) -> anyhow::Error {
    let line = refusal.span.map(|span| format!(":{}", ropey::Rope::from(text).byte_to_line(span.start as usize) + 1));
    anyhow!("{}{}: {}", path.display(), line.unwrap_or_default(), refusal.cause)
}

/// A unified diff. Piped, it is exact, so that `patch` can apply it.
fn diff(path: &Path, old: &str, new: &str) -> String {
    let name = path.to_string_lossy();
    // Past the timeout the diff is still right, only longer than it need be.
    let changes = similar::TextDiff::configure().timeout(std::time::Duration::from_secs(1)).diff_lines(old, new);
    let diff = changes.unified_diff().header(&printable(&name), &printable(&name)).to_string();
    if io::stdout().is_terminal() {
        diff.lines().map(|line| printable(line).into_owned() + "\n").collect()
    } else {
        diff
    }
}
