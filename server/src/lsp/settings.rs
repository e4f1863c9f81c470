//! What the user has set in the editor.

use std::path::Path;

use cfnls_lint::Settings;
use cfnls_schema::Region;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Deserialize;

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

/// The lint settings of one document. Called for each revision, on a worker.
pub fn for_document(_path: Option<&Path>, options: &Options) -> Settings {
    let mut settings = Settings::new(Timestamp::now().to_zoned(TimeZone::UTC).date());
    if !options.regions.is_empty() {
        settings.regions = options.regions.iter().filter_map(|name| Region::parse(name)).collect();
    }
    settings.selection.include.clone_from(&options.include_checks);
    settings.selection.ignore.clone_from(&options.ignore_checks);
    settings
}
