use cfnls_model::Inputs;
use cfnls_schema::{Region, ResourceType};
use jiff::civil::Date;

use crate::{Level, Rule};

/// Everything that a check depends on, other than the template.
#[derive(Clone)]
pub struct Settings {
    pub today: Date,
    /// Never empty.
    pub regions: Vec<Region>,
    pub selection: Selection,
    /// Values that the user gave to parameters.
    pub parameters: Inputs,
    /// Types from the user's own schemas, which come before AWS's.
    pub registry: Vec<ResourceType>,
}

/// Which rules are on. Each list holds prefixes of ids.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub include: Vec<String>,
    pub ignore: Vec<String>,
    /// On, whatever ignores them.
    pub mandatory: Vec<String>,
}

impl Settings {
    pub fn new(today: Date) -> Self {
        Self {
            today,
            regions: vec![Region::default()],
            selection: Selection::default(),
            parameters: Inputs::default(),
            registry: Vec::new(),
        }
    }

    /// What the transforms may take as given, in the first region.
    pub fn inputs(&self) -> Inputs {
        self.inputs_in(self.regions.first().copied().unwrap_or_default())
    }

    pub(crate) fn inputs_in(&self, region: Region) -> Inputs {
        let pseudo = [
            ("AWS::Region", region.name()),
            ("AWS::Partition", region.partition()),
            ("AWS::URLSuffix", region.url_suffix()),
        ];
        pseudo
            .into_iter()
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .chain(self.parameters.clone())
            .collect()
    }
}

impl Selection {
    pub fn is_on(&self, rule: &Rule) -> bool {
        let is_included = rule.level() != Level::Informational || lists(&self.include, rule);
        is_included && !lists(&self.ignore, rule) || self.is_mandatory(rule)
    }

    pub fn is_mandatory(&self, rule: &Rule) -> bool {
        lists(&self.mandatory, rule)
    }
}

fn lists(prefixes: &[String], rule: &Rule) -> bool {
    prefixes.iter().any(|prefix| rule.id.starts_with(prefix))
}
