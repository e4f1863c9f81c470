//! The rules that the schema walk reports under.

pub(crate) mod formats;
pub(crate) mod keywords;
pub(crate) mod links;
pub(crate) mod packaging;
mod read_only;
pub(crate) mod repeats;
pub(crate) mod resolved;
pub(crate) mod unquoted;

pub(super) static MODULES: &[super::Rules] = &[
    formats::RULES,
    keywords::RULES,
    links::RULES,
    packaging::RULES,
    read_only::RULES,
    repeats::RULES,
    resolved::RULES,
    unquoted::RULES,
];
