//! Writes YAML and JSON: structural edits, formatting and conversion.
//!
//! It knows syntax, and nothing of schemas or rules.

mod edit;
mod editor;
mod layout;
mod members;
mod quote;
mod replace;
mod source;
mod value;
mod writer;

pub use edit::{Edit, TextEdit, apply};
pub use editor::{text_edits, text_edits_in};
pub use layout::Layout;
pub use quote::can_be_plain;
pub use value::Value;
