//! Finds the mistakes in a template, and knows how to mend them.
//!
//! A rule is a [`Rule`] in `rules/<family>/`. It reads the template through a `Context`, which
//! repeats it for each scenario that matters and stops it where a value cannot be known.

mod context;
mod engine;
mod finding;
mod fixes;
mod names;
mod place;
mod rule;
mod rules;
mod settings;
mod suppress;
mod walk;
mod wording;
mod yields;

pub use engine::{Neighbours, check, check_among};
pub use finding::{Finding, Fix, Related, Safety};
pub use rule::{Example, Level, Rule};
pub use settings::{Selection, Settings};
