use cfnls_grammar::{NodeId, Span};

use crate::Value;

/// A change to a document's structure. Ids are those of the written document (`Node::origin`).
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Puts `value` in the place of a value, an item or a key.
    Replace { node: NodeId, value: Value },
    /// Adds an entry before the key `before`, or last. `map` may be a null, which becomes a map.
    InsertEntry { map: NodeId, before: Option<NodeId>, key: String, value: Value },
    /// Adds an item before the item `before`, or last. `list` may be a null, which becomes a list.
    InsertItem { list: NodeId, before: Option<NodeId>, value: Value },
    /// Removes an item, or the entry of a key or value, with the comment on its line.
    Remove { node: NodeId },
    /// Replaces text as it stands, such as a name inside a string.
    Text(TextEdit),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    pub span: Span,
    pub text: String,
}

/// `text` after `edits`, which are sorted and do not overlap.
pub fn apply(text: &str, edits: &[TextEdit]) -> String {
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        result.push_str(&text[done..edit.span.start as usize]);
        result.push_str(&edit.text);
        done = edit.span.end as usize;
    }
    result + &text[done..]
}
