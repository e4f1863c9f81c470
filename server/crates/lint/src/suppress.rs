//! Drops the findings that the user switched off, and those that a syntax error makes doubtful.

use cfnls_grammar::{Node, Span};
use cfnls_model::Section;
use cfnls_transform::Analysis;

use crate::{Finding, Selection, rules};

pub(crate) fn apply(findings: &mut Vec<Finding>, analysis: &Analysis, selection: &Selection) {
    findings.retain(|finding| selection.is_on(finding.rule));
    if findings.is_empty() {
        return;
    }
    let written = analysis.written();
    let entries = Section::ALL
        .into_iter()
        .filter_map(|section| written.section(section))
        .flat_map(|section| section.value.all_entries());
    // CloudFormation never sees the earlier of two entries of one name.
    let unread: Vec<Span> = entries
        .filter(|entry| entry.value.is_incomplete() || entry.key.is_shadowed())
        .map(|entry| entry.span())
        .collect();
    let ignored: Vec<(Span, &str)> = analysis
        .unrolled()
        .resources()
        .flat_map(|resource| ignored_ids(resource.body()).map(move |id| (resource.0.span(), id)))
        .collect();
    findings.retain(|finding| {
        let is_doubtful =
            !rules::is_about_syntax(finding.rule) && unread.iter().any(|span| span.contains(finding.span));
        let is_ignored = ignored.iter().any(|&(span, id)| id == finding.rule.id && span.contains(finding.span));
        !is_doubtful && (!is_ignored || selection.is_mandatory(finding.rule))
    });
}

fn ignored_ids(resource: Node<'_>) -> impl Iterator<Item = &str> {
    let ids = ["Metadata", "cfn-lint", "config", "ignore_checks"].into_iter().try_fold(resource, Node::get);
    ids.into_iter().flat_map(Node::items).filter_map(Node::text)
}
