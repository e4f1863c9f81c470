//! Rewrites `Fn::Join` as `Fn::Sub`.

use cfnls_grammar::Function;

use crate::Value;

/// Rewrites each join below `value` whose result is sure to stay the same.
pub(crate) fn to_sub(value: &mut Value) {
    value.for_each_call(&mut |call| {
        if let Some(rewritten) = rewrite(call) {
            *call = rewritten;
        }
    });
}

fn rewrite(call: &Value) -> Option<Value> {
    let Value::Call(Function::Join, argument) = call else { return None };
    let Value::List(arguments) = &**argument else { return None };
    let [Value::Text(separator), Value::List(parts)] = &arguments[..] else { return None };
    let taken: Vec<_> = parts.iter().filter_map(placeholder).collect();
    let mut free_names = (1..).map(|number| format!("Param{number}")).filter(|name| !taken.contains(name));
    let (mut template, mut literal, mut variables) = (String::new(), String::new(), Vec::new());
    for (index, part) in parts.iter().enumerate() {
        literal += if index == 0 { "" } else { separator };
        match part {
            Value::Text(text) => literal += text,
            Value::Call(..) if !may_vanish(part) => {
                let name = placeholder(part).or_else(|| {
                    variables.push((free_names.next()?, part.clone()));
                    variables.last().map(|(name, _)| name.clone())
                })?;
                template += &format!("{}${{{name}}}", escaped(&std::mem::take(&mut literal))?);
            }
            _ => return None,
        }
    }
    if template.is_empty() {
        return Some(Value::Text(literal));
    }
    let template = Value::Text(template + &escaped(&literal)?);
    let argument = if variables.is_empty() { template } else { vec![template, Value::Map(variables)].into() };
    Some(Value::call(Function::Sub, argument))
}

/// What stands for `part` between `${` and `}`, if it needs no variable.
fn placeholder(part: &Value) -> Option<String> {
    let is_name = |name: &String| name.chars().all(|letter| letter.is_ascii_alphanumeric() || ":.".contains(letter));
    match part {
        Value::Call(Function::GetAtt, argument) => argument.dotted().filter(is_name),
        Value::Call(Function::Ref, argument) => match &**argument {
            Value::Text(name) if !name.contains('.') => Some(name.clone()).filter(is_name),
            _ => None,
        },
        _ => None,
    }
}

/// A join drops an item that is `AWS::NoValue`, and its separator. An include may be any number of items.
fn may_vanish(part: &Value) -> bool {
    match part {
        Value::Call(Function::Ref, name) => **name == "AWS::NoValue".into(),
        Value::Call(Function::Transform, _) => true,
        Value::Call(Function::If | Function::Select | Function::FindInMap, argument) => may_vanish(argument),
        Value::List(items) => items.iter().any(may_vanish),
        Value::Map(entries) => entries.iter().any(|(_, value)| may_vanish(value)),
        _ => false,
    }
}

/// `None` if a `${` is left open, as it would swallow the next placeholder.
fn escaped(literal: &str) -> Option<String> {
    literal.split("${").skip(1).all(|rest| rest.contains('}')).then(|| literal.replace("${", "${!"))
}
