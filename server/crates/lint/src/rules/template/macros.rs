use cfnls_model::Template;

use super::syntax::is_about_syntax;
use crate::rule::{Check, Example};
use crate::rules::Rules;
use crate::{Finding, Level, Rule, Selection};

pub(super) static RULES: Rules = &[&UNLESS_REWRITTEN];

static UNLESS_REWRITTEN: Rule = Rule {
    id: "WX003",
    title: "A template with a macro would be valid without it",
    reason: "A macro may rewrite anything, and we cannot run it. So what would be an error is only a warning here. \
             Ignoring the rule named in the message silences it too.",
    example: Example {
        bad: "Transform: Multiply\nResources:\n  Topic:\n    Type: AWS::SNS::Topic\n    Count: 3",
        mend: ("\n    Count: 3", ""),
    },
    check: Check::Elsewhere,
};

pub(crate) fn soften_under_macro(findings: &mut [Finding], template: &Template, selection: &Selection) {
    let is_doubtful = |rule: &Rule| {
        rule.level() == Level::Error && !is_about_syntax(rule) && rule.id != "E1005" && selection.is_on(rule)
    };
    for finding in findings.iter_mut().filter(|finding| template.has_macro() && is_doubtful(finding.rule)) {
        finding.message = format!("unless the macro rewrites this: {} ({})", finding.message, finding.rule.id);
        finding.rule = &UNLESS_REWRITTEN;
        finding.fixes.clear();
    }
}
