//! Embedded AWS facts, decoded on first use.
//!
//! Everything handed out is `'static` and `Copy`. This crate knows nothing of templates.

mod archive;
mod pattern;
mod region;
mod resource;
mod schema;

pub use pattern::{Pattern, UserPattern};
pub use region::Region;
pub use resource::{Attribute, Lifecycle, LifecycleStatus, PropertyPath, PropertyPaths, ResourceType, Tagging};
pub use schema::{Additional, Dependency, Literal, Schema, Schemas, Types};

/// What `cargo xtask data` needs to write the snapshot.
#[doc(hidden)]
pub mod snapshot {
    pub use crate::archive::{encode, pack};
    pub use crate::resource::{ExtraAttribute, Extras, ResourceRecord};
}
