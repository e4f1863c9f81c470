use cfnls_grammar::Entry;

/// A top-level key whose value is a map of named entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Section {
    Metadata,
    Parameters,
    Rules,
    Mappings,
    Conditions,
    Globals,
    Resources,
    Outputs,
}

impl Section {
    pub const ALL: [Self; 8] = [
        Self::Metadata,
        Self::Parameters,
        Self::Rules,
        Self::Mappings,
        Self::Conditions,
        Self::Globals,
        Self::Resources,
        Self::Outputs,
    ];

    /// Every top-level key, in the customary order.
    pub const KEYS: [&'static str; 12] = [
        "AWSTemplateFormatVersion",
        "Description",
        "Transform",
        "Metadata",
        "Parameters",
        "Rules",
        "Mappings",
        "Conditions",
        "Globals",
        "Hooks",
        "Resources",
        "Outputs",
    ];

    pub const fn key(self) -> &'static str {
        match self {
            Self::Metadata => "Metadata",
            Self::Parameters => "Parameters",
            Self::Rules => "Rules",
            Self::Mappings => "Mappings",
            Self::Conditions => "Conditions",
            Self::Globals => "Globals",
            Self::Resources => "Resources",
            Self::Outputs => "Outputs",
        }
    }

    /// What one entry is called in a sentence.
    pub const fn noun(self) -> &'static str {
        match self {
            Self::Metadata => "metadata entry",
            Self::Parameters => "parameter",
            Self::Rules => "rule",
            Self::Mappings => "mapping",
            Self::Conditions => "condition",
            Self::Globals => "global",
            Self::Resources => "resource",
            Self::Outputs => "output",
        }
    }

    pub fn from_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|section| section.key() == key)
    }
}

/// One entry of a section: a resource, a parameter and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Owner<'d> {
    pub section: Section,
    pub entry: Entry<'d>,
}

impl<'d> Owner<'d> {
    pub fn name(self) -> &'d str {
        self.entry.name()
    }
}
