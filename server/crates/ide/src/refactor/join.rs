//! `Fn::Join` to the `Fn::Sub` that gives the same string.

use cfnls_format::Value;
use cfnls_grammar::{Function, Node};
use cfnls_model::{is_no_value, sub};

use super::{Plan, enclosing};
use crate::Context;

pub(super) fn plan(context: Context, node: Node) -> Option<Plan> {
    let (call, operands) = enclosing(node, Function::Join)?;
    let [delimiter, list] = operands.tuple()?;
    // An item that is left out takes its delimiter with it, which no `Fn::Sub` can do.
    if !list.is_list() || list.descendants().any(is_no_value) {
        return None;
    }
    let (mut pieces, mut variables) = (Vec::new(), Vec::new());
    for (index, item) in list.items().enumerate() {
        if index > 0 {
            pieces.push(Piece::Text(delimiter.as_str()?.to_owned()));
        }
        match inline(item) {
            Some(inlined) => pieces.extend(inlined),
            None => {
                let name = context.free_name(&format!("{}{}Value", item.function()?.name(), index + 1));
                pieces.push(Piece::Variable(name.clone()));
                variables.push((name, item.into()));
            }
        }
    }
    let string = Value::Text(write(&pieces)?);
    let argument = if variables.is_empty() { string } else { vec![string, Value::Map(variables)].into() };
    Some(Plan::replace("Convert Join to Sub", call, Value::call(Function::Sub, argument)))
}

enum Piece {
    Text(String),
    Variable(String),
}

/// An item as part of the string, if it needs no variable of its own.
fn inline(item: Node) -> Option<Vec<Piece>> {
    let Some((function, argument)) = item.call() else { return Some(vec![Piece::Text(item.deployed_text()?.into())]) };
    let piece = |part| match part {
        sub::Part::Text(text) => Piece::Text(text.to_owned()),
        sub::Part::Variable(variable) => Piece::Variable(variable.name.to_owned()),
    };
    match (function, argument.as_str()) {
        (Function::Ref | Function::GetAtt, Some(name)) => Some(vec![Piece::Variable(name.to_owned())]),
        (Function::GetAtt, None) => {
            let [resource, attribute] = argument.tuple()?.map(Node::as_str);
            Some(vec![Piece::Variable(format!("{}.{}", resource?, attribute?))])
        }
        (Function::Sub, Some(string)) => Some(sub::parts(string).map(piece).collect()),
        _ => None,
    }
}

/// None if the text has a `${` that is never closed, which has no sure escape.
fn write(pieces: &[Piece]) -> Option<String> {
    let mut string = String::new();
    for run in pieces.chunk_by(|left, right| matches!((left, right), (Piece::Text(_), Piece::Text(_)))) {
        let text: String = run.iter().map(|(Piece::Text(text) | Piece::Variable(text))| text.as_str()).collect();
        match run[0] {
            Piece::Variable(_) => string += &format!("${{{text}}}"),
            Piece::Text(_) if text.rfind("${") > text.rfind('}') => return None,
            Piece::Text(_) => string += &text.replace("${", "${!"),
        }
    }
    Some(string)
}
