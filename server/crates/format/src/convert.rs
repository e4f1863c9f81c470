//! Converts between YAML and JSON.

use std::collections::BTreeSet;

use cfnls_grammar::{Document, Format, Function, Kind, Node, Style};

use crate::layout::{Layout, line_break};
use crate::meaning::{ensure_means, ensure_well_formed, is_respelt};
use crate::writer::Writer;
use crate::{FunctionForm, Options, Refusal, Value, format, join_as_sub};

pub struct Conversion {
    pub text: String,
    /// What the user should know was left behind or spelt otherwise.
    pub notes: Vec<String>,
}

/// What the user wrote, in the format `to`. With `cleans`, `Fn::Join` becomes `Fn::Sub` where that means the same.
pub fn convert(document: &Document, to: Format, options: Options, cleans: bool) -> Result<Conversion, Refusal> {
    ensure_well_formed(document)?;
    let root = document.root();
    if !root.is_map() && !root.is_list() {
        return Err(Refusal::at(root.span(), "this is not a template: it holds no map or list"));
    }
    if (document.format(), root.style(), to, cleans) == (Format::Yaml, Style::Block, Format::Yaml, false) {
        let functions = options.functions.or(Some(FunctionForm::Short));
        return Ok(Conversion { text: format(document, Options { functions, ..options })?, notes: Vec::new() });
    }
    ensure_keys_fit(document)?;
    let value = if cleans { cleaned(root) } else { Value::of(root) };
    Ok(Conversion { text: write_value(document, &value, to, options)?, notes: notes(document) })
}

/// Any document, such as a transform's output, written anew in the format `to`.
pub fn write(document: &Document, to: Format) -> Result<String, Refusal> {
    write_value(document, &Value::of(document.root()), to, Options::default())
}

fn write_value(document: &Document, value: &Value, to: Format, options: Options) -> Result<String, Refusal> {
    let layout = Layout {
        format: to,
        line_break: "\n".to_owned(),
        indent: " ".repeat(options.indent),
        flush_lists: false,
        short_functions: options.functions != Some(FunctionForm::Long),
        quotes: Style::DoubleQuoted,
    };
    let mut spelt = value.clone();
    if to == Format::Yaml && layout.short_functions {
        spelt.for_each_call(&mut dot_attribute);
    }
    let text = Writer::new(document, layout).top_level(&spelt).replace('\n', line_break(document.text()));
    let written = Document::parse(&text);
    ensure_means(&written, value)?;
    format(&written, Options { functions: None, ..options })
}

fn cleaned(node: Node) -> Value {
    join_as_sub(node, cleaned).unwrap_or_else(|| Value::of_parts(node, cleaned))
}

fn dot_attribute(call: &mut Value) {
    if let Value::Call(Function::GetAtt, argument) = call
        && let Some(dotted) = argument.dotted()
    {
        **argument = Value::Text(dotted);
    }
}

/// Refuses keys that the result would lose.
fn ensure_keys_fit(document: &Document) -> Result<(), Refusal> {
    for map in document.root().descendants().filter(|node| node.is_map()) {
        let mut names = BTreeSet::new();
        for key in map.all_entries().map(|entry| entry.key) {
            let Some(name) = key.deployed_text() else {
                let what = if key.kind() == Kind::Null { "null" } else { "not text" };
                return Err(Refusal::at(key.span(), format!("this key is {what}, which JSON cannot hold: quote it")));
            };
            if !names.insert(name.clone()) {
                let cause = format!("the key `{name}` is repeated, and its earlier value would be dropped: remove one");
                return Err(Refusal::at(key.span(), cause));
            }
        }
    }
    Ok(())
}

fn notes(document: &Document) -> Vec<String> {
    let comments = match document.comments().len() {
        0 => None,
        1 => Some("1 comment is not carried over".to_owned()),
        count => Some(format!("{count} comments are not carried over")),
    };
    let numbers = document.root().descendants().filter(|&node| is_respelt(node) && !node.is_aliased()).map(|node| {
        let read = node.deployed_text().unwrap_or_default();
        format!("`{}` is written as `{read}`, as CloudFormation reads it; quote it to keep it as text", node.source())
    });
    comments.into_iter().chain(numbers).collect()
}
