use cfnls_grammar::{Document, NodeId};
use cfnls_model::{Inputs, Template};

self_cell::self_cell!(
    /// A document with its indexes.
    struct Stage {
        owner: Document,
        #[covariant]
        dependent: Template,
    }
);

impl Stage {
    fn of(document: Document) -> Self {
        Self::new(document, |document| Template::new(document))
    }
}

/// Why a transform would refuse the template.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The offending node of the written document.
    pub node: NodeId,
    pub message: String,
}

/// One template at each stage of its way to deployment. Where no transform applies, a stage is the
/// one before it.
pub struct Analysis {
    inputs: Inputs,
    written: Stage,
    unrolled: Option<Stage>,
    deployed: Option<Stage>,
    refusals: Vec<Refusal>,
}

impl Analysis {
    /// `inputs` holds `AWS::Region`, `AWS::Partition`, `AWS::URLSuffix` and the parameter values that the user gave.
    pub fn new(document: Document, inputs: Inputs) -> Self {
        Self { inputs, written: Stage::of(document), unrolled: None, deployed: None, refusals: Vec::new() }
    }

    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    /// As the user wrote it.
    pub fn written(&self) -> &Template<'_> {
        self.written.borrow_dependent()
    }

    /// With loops unrolled and SAM's `Globals` merged into its resources: what the rules check.
    pub fn unrolled(&self) -> &Template<'_> {
        self.unrolled.as_ref().map_or(self.written(), Stage::borrow_dependent)
    }

    /// With SAM's resources replaced by what they make.
    pub fn deployed(&self) -> &Template<'_> {
        self.deployed.as_ref().map_or(self.unrolled(), Stage::borrow_dependent)
    }

    pub fn refusals(&self) -> &[Refusal] {
        &self.refusals
    }
}
