//! Expands `AWS::LanguageExtensions` and SAM, document to document, and holds the result of each
//! stage in an [`Analysis`].

mod analysis;

pub use analysis::{Analysis, Refusal};
