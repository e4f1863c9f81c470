//! The `cfnls` binary. It alone does I/O and async.

mod cli;
mod files;
mod lsp;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Enough for the deepest document that the parser accepts, in a debug build too.
const STACK_SIZE: usize = 32 << 20;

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
    /// Even out the indentation, spacing and blank lines of templates
    Fmt(cli::fmt::Arguments),
    /// Convert a template between YAML and JSON
    Convert(cli::convert::Arguments),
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
        Command::Fmt(arguments) => cli::fmt::run(&arguments),
        Command::Convert(arguments) => cli::convert::run(&arguments),
        Command::Server { .. } => lsp::serve(),
    };
    outcome.unwrap_or_else(|error| {
        terminal::say("error", format!("{error:#}"));
        ExitCode::FAILURE
    })
}
