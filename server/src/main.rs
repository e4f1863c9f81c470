//! The `cfnls` binary. It alone does I/O and async.

mod cli;
mod config;
mod files;
mod lsp;
mod report;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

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
    Check(Box<cli::check::Flags>),
    /// List the rules, or explain one
    Rules(cli::rules::Arguments),
    /// Even out the indentation, spacing and blank lines of templates
    Fmt(cli::fmt::Arguments),
    /// Convert a template between YAML and JSON
    Convert(cli::convert::Arguments),
    /// Print a template as it is deployed, after LanguageExtensions and SAM
    Expand(cli::expand::Arguments),
    /// Run the language server on standard input and output
    Server {
        /// Changes nothing; some editors always pass it
        #[arg(long)]
        stdio: bool,
    },
}

fn main() -> ExitCode {
    let parsed = Arguments::command().try_get_matches();
    let (arguments, matches) = match parsed.and_then(|matches| Ok((Arguments::from_arg_matches(&matches)?, matches))) {
        Ok(both) => both,
        // clap would exit with 2, which stands for errors in a template.
        Err(error) => {
            _ = error.print();
            return ExitCode::from(u8::from(error.use_stderr()));
        }
    };
    let outcome = match arguments.command {
        Command::Check(flags) => cli::check::run(*flags, matches.subcommand_matches("check").unwrap_or(&matches)),
        Command::Rules(arguments) => cli::rules::run(&arguments),
        Command::Fmt(arguments) => cli::fmt::run(&arguments),
        Command::Convert(arguments) => cli::convert::run(&arguments),
        Command::Expand(arguments) => cli::expand::run(arguments),
        Command::Server { .. } => lsp::serve(),
    };
    outcome.unwrap_or_else(|error| {
        terminal::say("error", format!("{error:#}"));
        ExitCode::FAILURE
    })
}
