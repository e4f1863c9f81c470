//! Starts the `cfnls` that Zed's settings name, or else the one on the `PATH`.

use zed_extension_api::serde_json::{Value, json};
use zed_extension_api::settings::LspSettings;
use zed_extension_api::{Command, Extension, LanguageServerId, Result, Worktree, register_extension};

const NAME: &str = "cfnls";

struct Cfnls;

impl Extension for Cfnls {
    fn new() -> Self {
        Self
    }

    fn language_server_command(&mut self, _: &LanguageServerId, worktree: &Worktree) -> Result<Command> {
        let binary = LspSettings::for_worktree(NAME, worktree)?.binary;
        let (path, arguments) = binary.map_or((None, None), |binary| (binary.path, binary.arguments));
        let command = path.or_else(|| worktree.which(NAME));
        Ok(Command {
            command: command
                .ok_or("cfnls is not on the PATH: install it, or set lsp.cfnls.binary in Zed's settings")?,
            args: arguments.unwrap_or_else(|| vec!["server".to_owned()]),
            env: worktree.shell_env(),
        })
    }

    fn language_server_workspace_configuration(
        &mut self,
        _: &LanguageServerId,
        worktree: &Worktree,
    ) -> Result<Option<Value>> {
        Ok(Some(json!({ NAME: LspSettings::for_worktree(NAME, worktree)?.settings })))
    }
}

register_extension!(Cfnls);
