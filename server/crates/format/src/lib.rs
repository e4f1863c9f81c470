//! Writes YAML and JSON: structural edits, formatting and conversion.
//!
//! It knows syntax, and nothing of schemas or rules.

mod edit;
mod value;

pub use edit::{Edit, TextEdit};
pub use value::Value;
