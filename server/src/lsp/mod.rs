//! The language server: keeps the open documents, and translates between LSP and `cfnls_ide`.
//!
//! Messages are taken in order on one thread, which only updates ropes. Parsing, linting and
//! answering happen on workers, against immutable revisions of a document.

mod capabilities;
mod documents;
mod features;
mod projects;
mod server;
mod session;
mod settings;
mod text;
mod transport;
mod workspace;

use std::io;
use std::process::ExitCode;

use tower_lsp_server::LspService;

/// Serves one client on standard input and output, until it says `exit` or goes away.
pub fn serve() -> anyhow::Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread().thread_stack_size(crate::STACK_SIZE).build()?;
    let (service, socket) = LspService::new(server::Server::new);
    let was_shut_down = runtime.block_on(transport::serve(service, socket, io::stdin(), io::stdout()));
    runtime.shutdown_background();
    Ok(if was_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
