//! A parameter's type, its constraints and its default.

use cfnls_grammar::Node;
use cfnls_model::{Name, Parameter};
use cfnls_schema::UserPattern;

use super::structure::PARAMETER;
use crate::context::{Context, Known, Outcome};
use crate::rule::{Check, Example};
use crate::rules::Rules;
use crate::wording::{self, quote};
use crate::{Rule, Safety, fixes};

pub(super) static RULES: Rules = &[&TYPE, &UNDOCUMENTED_TYPE, &DEFAULT, &PATTERN];

static TYPE: Rule = Rule {
    id: "E2002",
    title: "A parameter's type exists",
    reason: "CloudFormation refuses a type that it does not know.",
    example: Example { bad: "Parameters:\n  Size: {Type: Integer}", mend: ("Integer", "Number") },
    check: Check::Template(parameters),
};

static UNDOCUMENTED_TYPE: Rule = Rule {
    id: "W2002",
    title: "A list or Parameter Store type is one that AWS documents",
    reason: "CloudFormation lets other types of this form through, but does not check the value and may stop taking them.",
    example: Example { bad: "Parameters:\n  Flags:\n    Type: List<Boolean>", mend: ("Boolean", "String") },
    check: Check::Elsewhere,
};

static DEFAULT: Rule = Rule {
    id: "E2015",
    title: "A parameter's default meets its constraints",
    reason: "CloudFormation refuses the template otherwise, even if a value is given.",
    example: Example {
        bad: "Parameters:\n  Stage: {Type: String, Default: test, AllowedValues: [dev, live]}",
        mend: ("test", "dev"),
    },
    check: Check::Elsewhere,
};

static PATTERN: Rule = Rule {
    id: "I2003",
    title: "`AllowedPattern` is a regular expression",
    reason: "No value can be checked against a pattern that does not compile.",
    example: Example { bad: "Parameters:\n  Name: {Type: String, AllowedPattern: '[a-z+'}", mend: ("z+", "z]+") },
    check: Check::Elsewhere,
};

fn parameters<'a>(cx: &mut Context<'a>) -> Outcome {
    for parameter in cx.template.parameters() {
        _ = type_name(cx, parameter);
        fields(cx, parameter);
        _ = default(cx, parameter);
    }
    Ok(())
}

fn type_name<'a>(cx: &mut Context<'a>, parameter: Parameter<'a>) -> Outcome {
    let name = parameter.body().get("Type").and_then(Name::of).known()?;
    if Parameter::types().iter().any(|known| known == name.text) {
        return Ok(());
    }
    let is_let_through =
        parameter.is_stored() || parameter.is_list() && !name.text.starts_with("List<AWS::SSM::Parameter::Value");
    let (rule, verb) = if is_let_through { (&UNDOCUMENTED_TYPE, "AWS documents") } else { (&TYPE, "there is") };
    let finding = cx.report(rule, name, format!("{verb} no parameter type {}", quote(name.text)));
    finding
        .suggest(name, Parameter::types())
        .or_help("the plain types are `String`, `Number` and `CommaDelimitedList`");
    Ok(())
}

/// Bounds are for numbers, and lengths and patterns for everything else.
fn fields<'a>(cx: &mut Context<'a>, parameter: Parameter<'a>) {
    let refused: &[&str] = match parameter.type_name() {
        "Number" => &["AllowedPattern", "MinLength", "MaxLength"],
        other if other.contains("Number") || !Parameter::types().iter().any(|known| known == other) => &[],
        _ => &["MinValue", "MaxValue"],
    };
    for entry in refused.iter().filter_map(|field| parameter.body().find(field)) {
        let message = format!("a parameter of type {} cannot have `{}`", quote(parameter.type_name()), entry.name());
        cx.report(&PARAMETER, entry, message).fix(
            Safety::Unsafe,
            format!("Remove `{}`", entry.name()),
            [fixes::remove(entry.key)],
        );
    }
}

fn default<'a>(cx: &mut Context<'a>, parameter: Parameter<'a>) -> Outcome {
    let source = parameter.body().get("AllowedPattern").filter(|source| source.is_scalar());
    let is_wanted = parameter.default().is_some() || cx.settings.selection.is_on(&PATTERN);
    let pattern = source.and_then(Node::text).filter(|source| is_wanted && !source.is_empty()).map(UserPattern::new);
    if pattern.as_ref().is_some_and(|pattern| pattern.is_match("").is_none()) {
        cx.report(&PATTERN, source.known()?, "this is not a valid regular expression");
    }
    let node = parameter.default().known()?;
    let text = cx.literal(node)?;
    let breach = |value: &str| breach(parameter, pattern.as_ref(), value).map(|found| (value.to_owned(), found));
    // A list passes if its items do, or its text as a whole.
    let whole = breach(&text).known()?;
    let (value, (field, what)) =
        if parameter.is_list() { text.split(',').map(str::trim).find_map(breach).known()? } else { whole };
    let finding = cx.report(&DEFAULT, node, format!("the default {} {what}", quote(&value)));
    finding.related(parameter.body().find(field).known()?, "the constraint");
    if field == "AllowedValues" && !parameter.is_list() {
        finding.suggest(Name::of(node).known()?, parameter.allowed_values().filter_map(Node::text));
    }
    Ok(())
}

/// The field whose constraint `value` breaks, and how.
fn breach(parameter: Parameter, pattern: Option<&UserPattern>, value: &str) -> Option<(&'static str, String)> {
    let allowed: Vec<_> = parameter.allowed_values().map(Node::deployed_text).collect::<Option<_>>()?;
    if !allowed.is_empty() && !allowed.iter().any(|allowed| allowed == value) {
        return Some(("AllowedValues", format!("is not {}", wording::list(allowed, "or"))));
    }
    if pattern.is_some_and(|pattern| pattern.is_match(value) == Some(false)) {
        return Some(("AllowedPattern", "does not match `AllowedPattern`".to_owned()));
    }
    let (number, length) = (value.trim().parse::<f64>().ok(), Some(value.chars().count() as f64));
    let bounds = [
        ("MinValue", number, -1.0, "is less than"),
        ("MaxValue", number, 1.0, "is more than"),
        ("MinLength", length, -1.0, "is shorter than"),
        ("MaxLength", length, 1.0, "is longer than"),
    ];
    bounds.into_iter().find_map(|(field, actual, direction, relation)| {
        let bound = parameter.body().get(field)?.as_number()?;
        ((actual? - bound) * direction > 0.0).then(|| (field, format!("{relation} the `{field}` of {bound}")))
    })
}
