//! The actions in IAM policies, against what the services offer.

use cfnls_grammar::Node;
use cfnls_model::Name;
use cfnls_schema::iam::Service;

use super::iam::each_value;
use crate::Rule;
use crate::context::{Context, Known, Outcome};
use crate::rule::{Check, Example};
use crate::rules::Rules;
use crate::wording::{self, quote};

pub(super) static RULES: Rules = &[&ACTION, &OTHER_ACTION, &RESOURCES];

static ACTION: Rule = Rule {
    id: "W3037",
    title: "An action exists",
    reason: "IAM accepts a misspelt action, and it grants or denies nothing.",
    example: Example {
        bad: r"
Type: AWS::IAM::ManagedPolicy
Properties:
  PolicyDocument:
    Version: '2012-10-17'
    Statement:
      - {Effect: Allow, Action: sqs:SendMesage, Resource: '*'}",
        mend: ("Mesage", "Message"),
    },
    check: Check::Elsewhere,
};

static OTHER_ACTION: Rule = Rule {
    id: "WX006",
    title: "An action in SAM's `Policies` or in a Lambda permission exists",
    reason: "The stack deploys with a misspelt action, and the call is denied later.",
    example: Example {
        bad: r"
Type: AWS::Lambda::Permission
Properties: {FunctionName: shop, Principal: sns.amazonaws.com, Action: lambda:Invoke}",
        mend: ("Invoke", "InvokeFunction"),
    },
    check: Check::At(
        &[
            "AWS::Lambda::Permission",
            "AWS::Serverless::Function Policies.*.Statement",
            "AWS::Serverless::StateMachine Policies.*.Statement",
        ],
        other_statements,
    ),
};

static RESOURCES: Rule = Rule {
    id: "I3510",
    title: "A statement's resources are of a kind that its actions act on",
    reason: "Otherwise the statement never applies.",
    example: Example {
        bad: r"
Type: AWS::IAM::ManagedPolicy
Properties:
  PolicyDocument:
    Version: '2012-10-17'
    Statement:
      - {Effect: Allow, Action: s3:GetObject, Resource: 'arn:aws:sqs:us-east-1:123456789012:orders'}",
        mend: ("s3:GetObject", "sqs:SendMessage"),
    },
    check: Check::Elsewhere,
};

pub(super) fn check<'a>(cx: &mut Context<'a>, type_name: &str, statement: Node<'a>) {
    let own_service = match type_name {
        "AWS::S3::BucketPolicy" => Some("s3"),
        "AWS::SNS::TopicPolicy" => Some("sns"),
        "AWS::SQS::QueuePolicy" => Some("sqs"),
        _ => None,
    };
    for key in ["Action", "NotAction"] {
        each_value(cx, statement, key, |cx, node| action(cx, &ACTION, node, own_service));
    }
    if type_name.starts_with("AWS::IAM::") && cx.settings.selection.is_on(&RESOURCES) {
        each_value(cx, statement, "Action", |cx, node| resources(cx, statement, node));
    }
}

fn other_statements<'a>(cx: &mut Context<'a>, statements: Node<'a>) -> Outcome {
    for statement in cx.select(statements, if statements.is_list() { "*" } else { "" }) {
        each_value(cx, statement.node, "Action", |cx, node| action(cx, &OTHER_ACTION, node, None));
    }
    Ok(())
}

fn action<'a>(cx: &mut Context<'a>, rule: &'static Rule, node: Node<'a>, own_service: Option<&str>) -> Outcome {
    let typed =
        cx.literal(node).and(Name::of(node).filter(|name| name.text != "*" && !name.text.contains("${")).known())?;
    let Some((prefix, name)) = typed.text.split_once(':') else {
        cx.report(rule, typed, format!("{} is not an action, which is written `service:Action`", quote(typed.text)));
        return Ok(());
    };
    let Some(service) = Service::find(prefix) else {
        let finding = cx.report(rule, typed, format!("IAM knows no service {}", quote(prefix)));
        finding.respell(typed, &format!("{}:{name}", wording::closest(prefix, Service::prefixes()).known()?));
        return Ok(());
    };
    if let Some(own) = own_service.filter(|own| !own.eq_ignore_ascii_case(prefix)) {
        cx.report(rule, typed, format!("this policy can grant only `{own}:` actions"));
    } else if service.action(name).is_none() && service.actions_matching(name).next().is_none() {
        let finding = cx.report(rule, typed, format!("`{prefix}` has no action {}", quote(name)));
        finding.suggest(typed, service.actions.iter().map(|known| format!("{prefix}:{}", known.name)));
    }
    Ok(())
}

fn resources<'a>(cx: &mut Context<'a>, statement: Node<'a>, node: Node<'a>) -> Outcome {
    let (prefix, name) = node.text().and_then(|text| text.split_once(':')).known()?;
    let service = Service::find(prefix).known()?;
    let kinds = service.action(name).known()?.resource_kinds.iter().filter_map(|kind| service.resource_kind(kind));
    let formats: Vec<&str> = kinds.flat_map(|kind| &kind.arn_formats).copied().collect();
    let given = cx.get(statement, "Resource")?.filter(|_| !formats.is_empty()).known()?;
    for arn in if given.is_list() { cx.items(given, "")? } else { vec![given] } {
        let arn = cx.literal(arn)?;
        if formats.iter().any(|format| may_name(&arn, format)) {
            return Ok(());
        }
    }
    let finding = cx.report(
        &RESOURCES,
        node,
        format!("none of this statement's resources is one that `{prefix}:{name}` acts on"),
    );
    finding.help(format!("it takes {}", wording::list(formats, "or")));
    Ok(())
}

/// Whether an ARN, wildcards and all, may be of a format: the same service, and the same kind of resource.
fn may_name(arn: &str, format: &str) -> bool {
    let [own, wanted] = [arn, format].map(|text| text.splitn(6, ':').collect::<Vec<_>>());
    let is_open = |part: &str| part.contains(['*', '$']);
    let kind = |parts: &[&str]| {
        parts.get(5).and_then(|name| name.trim_start_matches('/').split([':', '/']).next()).unwrap_or("*").to_owned()
    };
    let agree = |one: &str, other: &str| one == other || is_open(one) || is_open(other);
    own.get(2).zip(wanted.get(2)).is_none_or(|(one, other)| agree(one, other)) && agree(&kind(&own), &kind(&wanted))
}
