use std::path::{Path, PathBuf};
use std::process::ExitCode;

use cfnls_grammar::{Document, lines};
use cfnls_lint::Settings;
use cfnls_transform::Analysis;
use rayon::prelude::*;
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct Arguments {
    paths: Vec<PathBuf>,
    #[arg(short = 'c', long)]
    include_checks: Vec<String>,
    #[arg(short, long, value_parser = ["json"])]
    format: Option<String>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let mut settings = Settings::new(jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date());
    settings.selection.include = arguments.include_checks;
    rayon::ThreadPoolBuilder::new().stack_size(32 << 20).build_global()?;
    let found =
        arguments.paths.par_iter().map(|path| check(path, &settings)).collect::<anyhow::Result<Vec<_>>>()?.concat();
    let bits = [("Error", 2), ("Warning", 4), ("Informational", 8)];
    let code =
        bits.iter().filter(|(level, _)| found.iter().any(|one| one["Level"] == *level)).map(|(_, bit)| bit).sum::<u8>();
    println!("{:#}", Value::from(found));
    Ok(code.into())
}

fn check(path: &Path, settings: &Settings) -> anyhow::Result<Vec<Value>> {
    let bytes = std::fs::read(path)?;
    let text = String::from_utf8_lossy(&bytes);
    let analysis = Analysis::new(Document::parse(&text), settings.inputs());
    let document = analysis.written().document();
    let position = |at: usize| {
        let line = text[..at].matches('\n').count() + 1;
        json!({ "ColumnNumber": text[lines::line_start(&text, at)..at].chars().count() + 1, "LineNumber": line })
    };
    let findings = cfnls_lint::check(&analysis, settings).into_iter().map(|finding| {
        let node = document.node_at(finding.span.start as usize);
        let mut steps: Vec<Value> = [node].into_iter().chain(node.ancestors().filter(|other| *other != node)).filter_map(|node| match node.entry() {
            Some(entry) => Some(entry.name().into()),
            None => node.parent()?.items().position(|item| item == node).map(Value::from),
        }).collect();
        steps.reverse();
        let range = finding.span.range();
        json!({
            "Filename": path.to_string_lossy(),
            "Level": format!("{:?}", finding.rule.level()),
            "Location": { "End": position(range.end), "Path": steps, "Start": position(range.start) },
            "Message": finding.message,
            "Rule": { "Description": finding.rule.reason, "Id": finding.rule.id, "ShortDescription": finding.rule.title },
        })
    });
    Ok(findings.collect())
}
