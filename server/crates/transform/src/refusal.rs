use cfnls_grammar::{Node, NodeId};

/// Why a transform would refuse the template.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Refusal {
    /// The offending node of the written document.
    pub node: NodeId,
    pub message: String,
}

impl Refusal {
    pub(crate) fn new(node: Node, message: impl Into<String>) -> Self {
        Self { node: node.origin(), message: message.into() }
    }
}
