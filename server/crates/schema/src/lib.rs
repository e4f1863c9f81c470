//! Embedded AWS facts, decoded on first use.
