//! The `cfnls` binary. It alone does I/O and async.

mod cli;
mod lsp;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find the mistakes in templates
    Check(Box<cli::check::Arguments>),
    /// Run the language server on standard input and output
    Server {
        /// Changes nothing; some editors always pass it
        #[arg(long)]
        stdio: bool,
    },
}

fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        // clap would exit with 2, which stands for errors in a template.
        Err(error) => {
            _ = error.print();
            return ExitCode::from(u8::from(error.use_stderr()));
        }
    };
    let outcome = match arguments.command {
        Command::Check(arguments) => cli::check::run(*arguments),
        Command::Server { .. } => lsp::serve(),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
