//! Expands transforms.
