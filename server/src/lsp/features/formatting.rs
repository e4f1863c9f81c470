//! Formatting, and the commands that convert and expand a template.

use cfnls_format::{Options, Refusal};
use cfnls_grammar::{Format, Span};
use tower_lsp_server::ls_types::{FormattingOptions, Range, TextEdit, WorkspaceEdit};

use super::View;
use crate::cli::expand::Expansion;

/// Its arguments are a document's URI and, unless it is to flip, `json` or `yaml`.
pub const CONVERT: &str = "cfnls.convert";

/// It takes the same arguments, keeps the format by default, and answers with the expanded text.
pub const EXPAND: &str = "cfnls.expand";

/// Without a range, the whole document.
pub fn edits(view: &View, range: Option<Range>, options: &FormattingOptions) -> Result<Vec<TextEdit>, String> {
    let span = range.map_or(Span::new(0, view.document().text().len()), |range| view.text.span(range));
    // YAML has no tabs, and the width of one says nothing of how its user indents.
    let indent = if options.insert_spaces { options.tab_size.clamp(2, 8) as usize } else { Options::default().indent };
    let edits = cfnls_format::format_range(view.document(), span, indent)
        .map_err(|refusal| explain(view, "format", refusal))?;
    Ok(edits.into_iter().map(|edit| view.text.edit(edit)).collect())
}

/// The edit that replaces the text, which the user can undo, and what it leaves behind.
pub fn convert(view: &View, to: Option<Format>) -> Result<(WorkspaceEdit, Vec<String>), String> {
    let document = view.document();
    let converted =
        cfnls_format::convert(document, to.unwrap_or(document.format().flipped()), Options::default(), false)
            .map_err(|refusal| explain(view, "convert", refusal))?;
    let edit = cfnls_format::TextEdit { span: Span::new(0, document.text().len()), text: converted.text };
    Ok((view.workspace_edit(vec![edit]), converted.notes))
}

pub fn expand(view: &View, to: Option<Format>) -> Result<Expansion, String> {
    crate::cli::expand::expand(&view.snapshot.analysis, to)
        .map_err(|mut refusals| explain(view, "expand", refusals.swap_remove(0)))
}

fn explain(view: &View, verb: &str, refusal: Refusal) -> String {
    let line = refusal.span.map(|span| format!("line {}: ", view.text.range(span).start.line + 1));
    format!("cannot {verb} this template: {}{}", line.unwrap_or_default(), refusal.cause)
}
