use cfnls_grammar::Document;
use cfnls_model::{Inputs, LANGUAGE_EXTENSIONS, SERVERLESS, Template};

use crate::{Refusal, language, sam};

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
        let written = Stage::of(document);
        let [is_extended, is_serverless] =
            [LANGUAGE_EXTENSIONS, SERVERLESS].map(|name| written.borrow_dependent().has_transform(name));
        let (mut unrolled, mut deployed, mut refusals) = (None, None, Vec::new());
        if is_extended {
            advance(&mut unrolled, &written, |template| language::unroll(template, &inputs, &mut refusals));
            advance(&mut unrolled, &written, |template| language::resolve_names(template, &inputs));
        }
        if is_serverless {
            advance(&mut unrolled, &written, |template| sam::globals::merge(template, &mut refusals));
        }
        let checked = unrolled.as_ref().unwrap_or(&written);
        if is_extended {
            advance(&mut deployed, checked, |template| language::evaluate(template, &inputs));
        }
        // A loop or a global repeats the text that it stands on.
        refusals.sort();
        refusals.dedup_by_key(|refusal| refusal.node);
        Self { inputs, written, unrolled, deployed, refusals }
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

/// Takes `stage`, which begins as `start`, one step further, unless the step changes nothing.
fn advance(stage: &mut Option<Stage>, start: &Stage, step: impl FnOnce(&Template) -> Option<Document>) {
    if let Some(document) = step(stage.as_ref().unwrap_or(start).borrow_dependent()) {
        *stage = Some(Stage::of(document));
    }
}
