//! Turns YAML or JSON text into a [`Document`].
//!
//! This crate alone sees tree-sitter. It knows how CloudFormation spells scalars and functions,
//! and nothing of what a template's sections mean.

mod builder;
mod document;
mod function;
mod node;
mod span;

pub use builder::Builder;
pub use document::{Document, Format, Kind, NodeId, Style, SyntaxError, SyntaxErrorKind};
pub use function::Function;
pub use node::{Entry, Node};
pub use span::Span;
