//! SARIF 2.1.0, as code scanning services read it.

use cfnls_grammar::Span;
use cfnls_lint::{Level, Rule};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use super::{Located, Report};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const ESCAPED_IN_NAMES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) fn log(reports: &[Report]) -> Value {
    let mut rules: Vec<_> = reports.iter().flat_map(|report| &report.findings).map(|finding| finding.rule).collect();
    rules.sort_by_key(|rule| rule.id);
    rules.dedup();
    let results: Value = reports.iter().flat_map(Report::located).map(|found| result(found, &rules)).collect();
    let rules: Value = rules.into_iter().map(descriptor).collect();
    let driver = json!({ "name": "cfnls", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
    let run = json!({ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results });
    json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": { "text": rule.title },
        "fullDescription": { "text": rule.reason },
        "help": { "text": rule.reason },
        "defaultConfiguration": { "level": level(rule.level()) },
    })
}

fn result(Located { report, finding, .. }: Located, rules: &[&Rule]) -> Value {
    let related = finding.related.iter().enumerate().map(|(id, related)| {
        json!({ "id": id, "physicalLocation": location(report, related.span), "message": message(&related.message) })
    });
    json!({
        "ruleId": finding.rule.id,
        "ruleIndex": rules.partition_point(|rule| rule.id < finding.rule.id),
        "level": level(finding.level()),
        "message": message(&finding.to_string()),
        "locations": [{ "physicalLocation": location(report, finding.span) }],
        "relatedLocations": related.collect::<Value>(),
    })
}

/// `[text](target)` would be a link.
fn message(text: &str) -> Value {
    json!({ "text": if text.contains("](") { text.replace('[', "\\[").replace(']', "\\]") } else { text.to_owned() } })
}

fn location(report: &Report, span: Span) -> Value {
    let [start, end] = report.ends(span);
    let path = report.path.to_string_lossy();
    let names =
        path.split(std::path::is_separator).map(|name| percent_encode(name.as_bytes(), ESCAPED_IN_NAMES).to_string());
    let uri = names.collect::<Vec<_>>().join("/");
    let uri = if report.path.is_absolute() { format!("file:///{}", uri.trim_start_matches('/')) } else { uri };
    json!({
        "artifactLocation": { "uri": uri },
        "region": {
            "startLine": start.line,
            "startColumn": start.column,
            "endLine": end.line,
            "endColumn": end.column,
        },
    })
}

fn level(level: Level) -> &'static str {
    match level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Informational => "note",
    }
}
