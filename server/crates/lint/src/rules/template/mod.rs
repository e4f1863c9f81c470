//! Rules on the text and on the template as a whole.

mod cycles;
pub(super) mod macros;
pub(super) mod structure;
pub(crate) mod syntax;
mod unused;

pub(super) static MODULES: &[super::Rules] =
    &[cycles::RULES, macros::RULES, structure::RULES, syntax::RULES, unused::RULES];
