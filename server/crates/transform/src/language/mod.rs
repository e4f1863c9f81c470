//! `AWS::LanguageExtensions`, in three steps: loops, computed names, and the remaining functions.

mod evaluator;
mod functions;
mod loops;

pub(crate) use functions::{evaluate, needs_transform, resolve_names};
pub use loops::MAX_UNROLLED_NODES;
pub(crate) use loops::unroll;
