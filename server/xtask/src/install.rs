//! `cargo xtask install`: installs `cfnls` with AWS's descriptions embedded.

use anyhow::Result;

use crate::descriptions::cargo_with_descriptions;
use crate::shell;

pub fn run() -> Result<()> {
    shell::run(cargo_with_descriptions()?.args(["install", "--path", "server", "--locked"]))
}
