//! The workspace's location, and running other programs.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub fn workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask lies two levels below the root")
}

pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot start `{program}`; is it installed?"))?;
    ensure!(status.success(), "`{program}` failed ({status})");
    Ok(())
}
