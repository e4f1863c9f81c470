//! The SAM transform.

pub(crate) mod globals;
