//! `cargo xtask data`: rebuilds the snapshot of AWS facts. See docs/data.md.

mod resources;

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use cfnls_schema::Region;
use cfnls_schema::snapshot::{encode, pack};

use crate::packages::{Wheel, service_spec};
use crate::shell::workspace_root;

/// Encoded records by name.
type Section = BTreeMap<String, Vec<u8>>;

pub fn run() -> Result<()> {
    let mut cfn_lint = Wheel::cfn_lint()?;
    let (types, availability) = resources::sections(&mut cfn_lint, &service_spec()?)?;
    let sections = [("types", types), ("availability", availability), ("zones", zones(&mut cfn_lint)?)];

    let sections: Section = sections.iter().map(|(name, section)| (name.to_string(), pack(section))).collect();
    for (name, bytes) in &sections {
        println!("{name:<20}{:>9} bytes", bytes.len());
    }
    Ok(fs::write(workspace_root().join("server/crates/schema/data/snapshot.bin"), pack(&sections))?)
}

fn zones(cfn_lint: &mut Wheel) -> Result<Section> {
    let names = cfn_lint.python_strings("cfnlint/helpers.py", "AVAILABILITY_ZONES")?;
    let zones = |region: Region| {
        let is_zone = |name: &&String| name.strip_prefix(region.name()).is_some_and(|letter| letter.len() == 1);
        names.iter().filter(is_zone).collect::<Vec<_>>()
    };
    Ok(Region::all().map(|region| (region.to_string(), encode(&zones(region)))).collect())
}
