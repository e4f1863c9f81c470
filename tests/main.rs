//! End-to-end tests: each runs the built `cfnls` binary as a user or an editor would.

mod lsp;

use std::process::Command;

fn cfnls() -> Command {
    Command::new(env!("CARGO_BIN_EXE_cfnls"))
}
