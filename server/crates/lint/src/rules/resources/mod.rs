//! Rules on resources of any type.

mod tag_value;
mod type_name;

pub(super) static MODULES: &[super::Rules] = &[tag_value::RULES, type_name::RULES];
