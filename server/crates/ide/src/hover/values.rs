//! The value of the expression at the cursor, in each scenario.

use cfnls_grammar::{Function, Node};
use cfnls_model::{Resolver, Value, value_function};

use crate::{Context, Markup};

const MAX_SCENARIOS: usize = 12;
const MAX_LENGTH: usize = 400;

/// The expression is the function whose name the cursor is on, or else the outermost one around it.
pub(super) fn append<'a>(context: Context<'a>, node: Node<'a>, markup: &mut Markup) {
    let is_call = |call: &Node| value_function(*call).is_some();
    let own = node.parent().filter(|call| node.is_key() && is_call(call));
    let operands = node
        .ancestors()
        .take_while(|around| around.is_list() || is_call(around) || around.parent().is_some_and(is_variables));
    let Some(call) = own.or_else(|| operands.filter(is_call).last()) else { return };
    let (template, inputs) = (context.template(), context.given_parameters());
    let Some(base) = template.scenario_at(call) else {
        markup.paragraph().prose("Never deployed: the conditions around this exclude each other.");
        return;
    };
    let mut candidates = Resolver::new(template, &inputs).resolve(call, &base);
    candidates.dedup_by(|next, last| next.value == last.value && next.scenario == last.scenario);
    // A parameter's own hover has its values, and a bare `${Name}` tells nothing new.
    let is_plain = matches!(call.call(), Some((Function::Ref | Function::GetAtt, argument)) if argument.is_scalar());
    let is_opaque = |value: &Value| matches!(value, Value::Unknown(text) if *text == format!("${{{}}}", call.function().map_or("", Function::key)));
    if is_plain && own.is_none() || candidates.iter().all(|candidate| is_opaque(&candidate.value)) {
        return;
    }
    markup.paragraph().prose(if candidates.len() == 1 { "Value: " } else { "Values:" });
    for candidate in candidates.iter().take(MAX_SCENARIOS) {
        if candidates.len() > 1 {
            markup.item();
        }
        let text = candidate.value.to_string();
        let end = text.floor_char_boundary(MAX_LENGTH);
        markup.code(&format!("{}{}", &text[..end], if end < text.len() { "..." } else { "" }));
        let scenario = candidate.scenario.beyond(&base);
        let mut lead = " when ";
        for (name, holds) in scenario.conditions() {
            markup.prose(std::mem::replace(&mut lead, " and ")).code(name).prose(&format!(" is {holds}"));
        }
        for choice in scenario.choices() {
            markup.prose(std::mem::replace(&mut lead, " and ")).code(choice.name).prose(" is ").code(&choice.value);
        }
    }
    if candidates.len() > MAX_SCENARIOS {
        markup.item().prose(&format!("and {} more", candidates.len() - MAX_SCENARIOS));
    }
}

/// Whether this is the list that holds the map of an `Fn::Sub`'s variables.
fn is_variables(list: Node) -> bool {
    list.parent().is_some_and(|call| call.function() == Some(Function::Sub))
}
