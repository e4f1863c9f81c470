//! `!GetAtt A.B` to `!GetAtt [A, B]`, whose parts can then be functions, and back.

use cfnls_format::Value;
use cfnls_grammar::{Function, Node};

use super::{Plan, enclosing};

pub(super) fn plan(node: Node) -> Option<Plan> {
    let (_, argument) = enclosing(node, Function::GetAtt)?;
    if let Some((resource, attribute)) = argument.as_str().and_then(|dotted| dotted.split_once('.')) {
        return Some(Plan::replace(
            "Convert GetAtt to list form",
            argument,
            vec![resource.into(), attribute.into()].into(),
        ));
    }
    let [resource, attribute] = argument.tuple()?.map(Node::as_str);
    let dotted = format!("{}.{}", resource.filter(|name| !name.contains('.'))?, attribute?);
    Some(Plan::replace("Convert GetAtt to dotted form", argument, Value::Text(dotted)))
}
