//! Turns a property's literal value into a parameter with that default.

use cfnls_format::Value;
use cfnls_grammar::{Function, Kind, Node};
use cfnls_model::Section;

use super::{Plan, RefactoringKind, declare};
use crate::slot::Slot;
use crate::{Context, stacks};

pub(super) fn plan(context: Context, node: Node) -> Option<Plan> {
    let value = context.document().node(node.entry().map_or(node, |entry| entry.value).id());
    let slot = Slot::of(context, value);
    // A dynamic reference is not resolved in a default, and packaging needs a path as it stands.
    let is_literal = !value.text()?.contains("{{resolve:") && stacks::local_path(value).is_none();
    let property = slot.property_name().filter(|_| is_literal && slot.takes_functions())?;
    let mut fields = vec![
        ("Type", if matches!(value.kind(), Kind::Integer | Kind::Float) { "Number" } else { "String" }.into()),
        ("Default", value.into()),
    ];
    if value.kind() == Kind::Bool {
        fields[1].1 = Value::Text(value.deployed_text()?.into());
        fields.push(("AllowedValues", vec!["true".into(), "false".into()].into()));
    }
    let name = context.free_name(property);
    let mut plan =
        Plan::replace(format!("Extract parameter `{name}`"), value, Value::call(Function::Ref, name.as_str()));
    plan.edits.push(declare(context.template(), Section::Parameters, &name, Value::map(fields))?);
    Some(Plan { kind: RefactoringKind::Extract, ..plan })
}
