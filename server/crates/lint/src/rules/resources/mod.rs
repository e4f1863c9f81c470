//! Rules on resources of any type.

mod depends_on;
mod duplicates;
mod lifecycle;
mod modules;
mod policies;
mod portability;
mod retention;
pub(crate) mod secrets;
mod tag_value;
mod tags;
mod type_name;

pub(super) static MODULES: &[super::Rules] = &[
    depends_on::RULES,
    duplicates::RULES,
    lifecycle::RULES,
    modules::RULES,
    policies::RULES,
    portability::RULES,
    retention::RULES,
    secrets::RULES,
    tag_value::RULES,
    tags::RULES,
    type_name::RULES,
];
