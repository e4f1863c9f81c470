//! What a template declares and refers to.
