//! The rules that the schema walk reports under.

pub(crate) mod formats;
pub(crate) mod keywords;
pub(crate) mod links;
pub(crate) mod resolved;

pub(super) static MODULES: &[super::Rules] = &[formats::RULES, keywords::RULES, links::RULES, resolved::RULES];
