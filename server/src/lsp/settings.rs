//! What the user has set in the editor.

use cfnls_grammar::Document;
use cfnls_lint::Settings;
use cfnls_schema::Region;
use serde::Deserialize;

use crate::config::Project;

/// The name of our part of the client's configuration.
pub const SECTION: &str = "cfnls";

#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    regions: Vec<String>,
    include_checks: Vec<String>,
    ignore_checks: Vec<String>,
    pub inlay_hints: Option<bool>,
}

impl Options {
    pub fn parse(value: serde_json::Value) -> Result<Self, String> {
        let options: Option<Self> = serde_json::from_value(value).map_err(|error| error.to_string())?;
        let options = options.unwrap_or_default();
        match options.regions.iter().find(|name| Region::parse(name).is_none()) {
            Some(name) => Err(format!("`{name}` is not a region")),
            None => Ok(options),
        }
    }
}

/// The lint settings of one document: the project's, with the editor's regions and its lists of checks added.
pub fn for_document(project: &Project, document: &Document, options: &Options) -> Settings {
    let mut settings = project.settings(document).swap_remove(0);
    if !options.regions.is_empty() {
        settings.regions = options.regions.iter().filter_map(|name| Region::parse(name)).collect();
    }
    settings.selection.include.extend_from_slice(&options.include_checks);
    settings.selection.ignore.extend_from_slice(&options.ignore_checks);
    settings
}
