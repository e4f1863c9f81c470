//! Literal values: those that a schema, one of AWS's tables or another template lists.

use cfnls_grammar::{Function, Node};
use cfnls_model::sub;
use cfnls_schema::iam::Service;
use cfnls_schema::{Literal, Runtime, Selection, Table, Types, sam};

use super::snippet::{Insertion, Shape};
use super::{Cursor, Offers};
use crate::{Role, stacks};

/// The services that roles most often trust, without `.amazonaws.com`.
#[rustfmt::skip]
const PRINCIPALS: [&str; 24] = [
    "lambda", "ec2", "ecs-tasks", "states", "events", "apigateway", "s3", "sns", "sqs", "logs", "scheduler", "pipes",
    "cloudfront", "cloudformation", "cloudtrail", "codebuild", "codepipeline", "codedeploy", "appsync", "firehose",
    "glue", "eks", "sagemaker", "bedrock",
];

pub(super) fn offer<'a>(cursor: &'a Cursor<'a>, offers: &mut Offers<'a>) {
    let slot = &cursor.slot;
    if stacks::import_around(cursor.node).is_some() {
        return exports(cursor, offers);
    }
    if let Some(operand) = slot.operand {
        if operand.function == Function::Equals && operand.depth == 1 {
            let compared = operand.argument.items().filter_map(|other| other.argument_of(Function::Ref)?.text());
            let parameters = compared.filter_map(|name| cursor.template.parameter(name));
            offers.add_all(
                parameters.flat_map(|parameter| parameter.allowed_values()).filter_map(Node::deployed_text),
                Role::Value,
            );
        }
        return;
    }
    if let ["Parameters", name, "Default"] = slot.path[..] {
        let allowed = cursor.template.parameter(name).into_iter().flat_map(|parameter| parameter.allowed_values());
        offers.add_all(allowed.filter_map(Node::deployed_text), Role::Value);
    }
    nested_parameter(cursor, offers);
    from_tables(cursor, offers);
    let literals: Vec<_> = slot.schemas.iter().flat_map(|schema| schema.all_enum_values()).collect();
    let booleans = [true, false].map(Literal::Bool).into_iter().filter(|_| slot.types().contains(Types::BOOLEAN));
    for literal in literals.iter().copied().chain(booleans) {
        let text = literal.to_string();
        let Some(offer) = offers.add(&text, Role::Value) else { continue };
        if let Some(runtime) = Runtime::find(&text).filter(|_| slot.key().is_some_and(|key| key.contains("Runtime"))) {
            // The runtime that is supported for longest comes first.
            let end = runtime.deprecated.map_or(Ok(i32::MAX), |date| date.replace('-', "").parse());
            offer.relevance(end.unwrap_or_default());
            offer.detail(runtime.deprecated.map(|date| format!("end of support: {date}")).unwrap_or_default());
        } else if literal.as_str().is_none() {
            offer.insert(|| Insertion::Literal(text));
        }
    }
    if literals.is_empty() && slot.property_path().is_some() {
        iam(cursor, offers);
    }
    if cursor.before.is_empty()
        && !cursor.is_automatic
        && slot.property_name().is_some()
        && slot.types() == Types::STRING
    {
        dynamic_references(offers, "}}");
    }
}

fn from_tables<'a>(cursor: &Cursor<'a>, offers: &mut Offers<'a>) {
    let (Some(resource_type), Some(path)) = (cursor.slot.resource_type, cursor.slot.property_path()) else { return };
    let property = |name| cursor.slot.resource?.property(name)?.text();
    let selection = Selection {
        engine: property("Engine"),
        engine_version: property("EngineVersion"),
        license_model: property("LicenseModel"),
    };
    for table in Table::at(resource_type.name(), path).filter(|table| !table.lists_deprecated()) {
        offers.add_all(table.values(cursor.context.region, selection).unwrap_or_default(), Role::Value);
    }
    // Lambda's own schema leaves the runtime open.
    if matches!(resource_type.name().rsplit_once("::"), Some(("AWS::Lambda" | "AWS::Serverless", _)))
        && matches!(path, ["Runtime"] | ["CompatibleRuntimes", "*"])
    {
        offers.add_all(Runtime::all().map(|runtime| runtime.name), Role::Value);
    }
}

fn iam<'a>(cursor: &'a Cursor<'a>, offers: &mut Offers<'a>) {
    let slot = &cursor.slot;
    let policies = || sam::managed_policies(cursor.context.region.partition()).iter();
    match (slot.key(), cursor.before.split_once(':')) {
        (Some("Action" | "NotAction"), None) => {
            for prefix in Service::prefixes() {
                let start = Insertion::Pattern(vec![Shape::Text(format!("{prefix}:")), Shape::Blank]);
                let is_used = cursor.template.resources().any(|resource| {
                    resource.type_name().split("::").nth(1).is_some_and(|service| service.eq_ignore_ascii_case(prefix))
                });
                offers
                    .add(&format!("{prefix}:"), Role::Value)
                    .map(|offer| offer.relevance(is_used.into()).insert(|| start));
            }
        }
        (Some("Action" | "NotAction"), Some((prefix, _))) => {
            let actions =
                Service::find(prefix).into_iter().flat_map(|service| &service.actions).map(|action| action.name);
            for name in actions.map(|name| format!("{prefix}:{name}")) {
                let is_listed =
                    cursor.filler().parent().is_some_and(|list| list.items().any(|item| item.text() == Some(&name)));
                let relevance = if is_listed { -100 } else { -(name.len() as i32) };
                offers.add(&name, Role::Value).map(|offer| offer.relevance(relevance));
            }
        }
        (Some("Service"), _) if slot.path.contains(&"Principal") => offers.add_all(principals(), Role::Value),
        (Some("Principal"), _) if !slot.is_in_policy => offers.add_all(principals(), Role::Value),
        (Some("ManagedPolicyArns"), _) => {
            for &(name, arn) in policies() {
                let word = if cursor.before.starts_with("arn:") { arn } else { name };
                offers.add(word, Role::Value).map(|offer| offer.insert(|| Insertion::Word(arn.to_owned())));
            }
        }
        (Some("Policies"), _)
            if slot.resource.is_some_and(|resource| resource.is_serverless()) && !cursor.before.is_empty() =>
        {
            offers.add_all(policies().map(|(name, _)| name), Role::Value);
        }
        _ => {}
    }
}

fn principals() -> impl Iterator<Item = String> {
    PRINCIPALS.iter().map(|service| format!("{service}.amazonaws.com"))
}

fn nested_parameter<'a>(cursor: &Cursor<'a>, offers: &mut Offers<'a>) {
    if let Some(["Parameters", name]) = cursor.slot.property_path()
        && let Some(file) = cursor.slot.resource.and_then(|stack| stacks::nested(cursor.context, stack))
        && let Some(parameter) = file.analysis.written().parameter(name)
    {
        offers.add_all(parameter.allowed_values().filter_map(Node::deployed_text), Role::Value);
    }
}

fn exports<'a>(cursor: &Cursor<'a>, offers: &mut Offers<'a>) {
    // `${Network}-` is completed with the endings of exports that start with a variable too.
    let typed_variable = cursor.before.rfind('}').map(|end| &cursor.before[..=end]);
    for (path, export) in cursor.context.workspace.exports() {
        let ending = export.name.strip_prefix("${").and_then(|name| name.split_once('}')).map(|(_, ending)| ending);
        let own = typed_variable.zip(ending).map(|(variable, ending)| format!("{variable}{ending}"));
        let Some(offer) = offers.add(own.as_ref().unwrap_or(&export.name), Role::Output) else { continue };
        offer.detail(format!("{} in {}", export.output, path.file_name().unwrap_or_default().display()));
        if own.is_none() {
            let part = |part| match part {
                sub::Part::Text(text) => Shape::text(text),
                sub::Part::Variable(variable) => Shape::hint(variable.name.trim_start_matches("AWS::")),
            };
            let parts = sub::parts(&export.name).map(part).collect();
            offer.insert(|| Insertion::Pattern(parts));
        }
    }
}

/// Completes a `{{resolve:` that is being typed. Returns whether there is one.
pub(super) fn in_dynamic_reference<'a>(cursor: &Cursor<'a>, offers: &mut Offers<'a>) -> bool {
    let typed = cursor.before.rfind("{{").map(|start| &cursor.before[start..]);
    let Some(typed) = typed.filter(|typed| !typed.contains("}}") && cursor.slot.takes_functions()) else {
        return false;
    };
    offers.narrow(typed, &[]);
    dynamic_references(offers, if offers.tail().starts_with("}}") { "" } else { "}}" });
    true
}

fn dynamic_references(offers: &mut Offers, closing: &str) {
    let (name, secret) =
        (Shape::hint("name"), [Shape::hint("secret"), Shape::text(":SecretString:"), Shape::hint("key")]);
    for (service, detail, parts) in [
        ("ssm", "a value in Parameter Store", std::slice::from_ref(&name)),
        ("ssm-secure", "an encrypted value in Parameter Store", std::slice::from_ref(&name)),
        ("secretsmanager", "a secret in Secrets Manager", &secret),
    ] {
        let opening = format!("{{{{resolve:{service}:");
        let pattern = Insertion::Pattern([&[Shape::text(&opening)], parts, &[Shape::text(closing)]].concat());
        offers.add(&opening, Role::Snippet).map(|offer| offer.relevance(-20).detail(detail).insert(|| pattern));
    }
}
