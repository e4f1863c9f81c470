//! Renames a symbol wherever it is meant, or says why that cannot be done safely.

use cfnls_format::TextEdit;
use cfnls_grammar::{Document, Function, Node, Span};
use cfnls_model::{Resolver, Scenario, Section, Template};

use crate::symbol::{self, Symbol};
use crate::{Context, Role};

const MAX_LENGTH: usize = 255;

#[derive(Debug)]
pub struct Renaming {
    pub edits: Vec<TextEdit>,
    /// What the user should know before deploying the result.
    pub warning: Option<String>,
}

/// The name that a rename at the cursor would change.
pub fn prepare_rename(context: Context, offset: usize) -> Result<Span, String> {
    let (symbol, span) = renamable(context, offset)?;
    uses(context, symbol).map(|_| span)
}

pub fn rename(context: Context, offset: usize, new_name: &str) -> Result<Renaming, String> {
    let (symbol, _) = renamable(context, offset)?;
    let (name, spans) = (symbol.name(), uses(context, symbol)?);
    if new_name == name {
        return Ok(Renaming { edits: Vec::new(), warning: None });
    }
    check_spelling(symbol.role, new_name)?;
    if let Some(holder) = holder_of(context, symbol, new_name) {
        return Err(format!("`{new_name}` is already the name of {holder}"));
    }
    if let Some(derived) = derived_collision(context, symbol, new_name) {
        return Err(format!("SAM would make a second `{derived}`"));
    }
    let warning = (symbol.role == Role::Resource).then(|| {
        format!(
            "If `{name}` is deployed, CloudFormation will delete it and create `{new_name}` anew, without its data."
        )
    });
    let edits: Vec<_> = spans.into_iter().map(|span| TextEdit { span, text: new_name.to_owned() }).collect();
    if strands_alias(context, &edits) {
        return Err(format!("a YAML alias stands for `{name}`, and would not follow"));
    }
    Ok(Renaming { edits, warning })
}

/// Whether a name that an alias takes from plain text would be left without its target.
fn strands_alias(context: Context, edits: &[TextEdit]) -> bool {
    let resolved =
        |template: &Template| template.references().iter().filter(|used| template.target(used).is_some()).count();
    let renamed = || Document::parse(&cfnls_format::apply(context.document().text(), edits));
    !context.document().aliases().is_empty() && resolved(&Template::new(&renamed())) < resolved(context.template())
}

fn renamable<'a>(context: Context<'a>, offset: usize) -> Result<(Symbol<'a>, Span), String> {
    let found = symbol::at(context, offset).map(|(symbol, occurrence)| (symbol, occurrence.span));
    found.ok_or_else(|| "only a name that this template declares can be renamed".to_owned())
}

/// Where the name must change, if all of those places can be known.
fn uses<'a>(context: Context<'a>, symbol: Symbol<'a>) -> Result<Vec<Span>, String> {
    let (document, name) = (context.document(), symbol.name());
    let spans: Vec<_> = symbol::occurrences(context, symbol).iter().map(|occurrence| occurrence.span).collect();
    let line = |span: Span| document.text()[..span.start as usize].matches('\n').count() + 1;
    if let Some(&span) = spans.iter().find(|span| document.text().get(span.range()) != Some(name)) {
        return Err(format!("`{name}` is spelt with escapes or over several lines on line {}", line(span)));
    }
    if let Some(span) = hidden_use(document, name) {
        return Err(format!("a syntax error hides a use of `{name}` on line {}; mend it first", line(span)));
    }
    if let Some(operand) = computed_use(context, symbol) {
        return Err(format!("line {} may compute the name `{name}`, and would not follow", line(operand.span())));
    }
    if let Some(span) = looped_use(context, symbol) {
        return Err(format!("a loop makes the name `{name}` on line {}, and would not follow", line(span)));
    }
    Ok(spans)
}

/// A use that exists only once the loops are unrolled.
fn looped_use<'a>(context: Context<'a>, symbol: Symbol<'a>) -> Option<Span> {
    let unrolled = context.analysis.unrolled();
    let mut uses = unrolled.references().iter().filter(|used| used.name.text == symbol.name());
    let found = uses.find(|used| {
        let written = context.origin(used.node);
        let is_meant = unrolled.target(used).is_some_and(|target| target.entry.key.origin() == symbol.declaration.id());
        is_meant && !context.template().references_in(written).iter().any(|other| other.name.text == symbol.name())
    });
    Some(context.origin(found?.node).span())
}

/// The name as a whole word in text that the parser could not read.
fn hidden_use(document: &Document, name: &str) -> Option<Span> {
    document.errors().first()?;
    let text = document.text();
    let mut spans = text.match_indices(name).map(|(start, _)| Span::new(start, start + name.len()));
    spans.find(|&span| {
        let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
        !before.ends_with(char::is_alphanumeric)
            && !after.starts_with(char::is_alphanumeric)
            && !document.node_at(span.start as usize + 1).is_scalar()
            && !document.comments().iter().any(|comment| comment.contains(span))
    })
}

/// A function that stands in the place of a name, and may come to this one.
fn computed_use<'a>(context: Context<'a>, symbol: Symbol<'a>) -> Option<Node<'a>> {
    let (template, inputs) = (context.template(), cfnls_model::Inputs::default());
    let operand = |call: Node<'a>| match (symbol.role, call.call()?) {
        (Role::Mapping, (Function::FindInMap, operands)) | (Role::Resource, (Function::GetAtt, operands)) => {
            operands.item(0)
        }
        (Role::Parameter | Role::Resource, (Function::Ref, name)) => Some(name),
        (Role::MappingKey, _) => {
            let (mapping, [row, column]) = symbol::lookup(template, call)?;
            let is_row = symbol.declaration.parent() == Some(mapping.value);
            (if is_row { row } else { column }).filter(|_| mapping.value.holds(symbol.declaration))
        }
        _ => None,
    };
    let resolver = Resolver::new(template, &inputs);
    let mut computed =
        template.calls().iter().copied().filter_map(operand).filter(|operand| operand.function().is_some());
    computed.find(|&operand| {
        let candidates = resolver.resolve(operand, &Scenario::default());
        // A parameter's default is only one of the keys that may be picked.
        symbol.role == Role::MappingKey && resolver.constant(operand).is_none()
            || candidates.iter().any(|candidate| candidate.value.as_text() == Some(symbol.name()))
    })
}

fn check_spelling(role: Role, name: &str) -> Result<(), String> {
    let (others, allowed) = match role {
        Role::MappingKey => ("-.", "letters, digits, hyphens and dots"),
        Role::Variable => ("_", "letters, digits and underscores"),
        _ => ("", "letters and digits"),
    };
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || others.contains(c)) {
        Err(format!("this name can hold only {allowed}, from A to Z and 0 to 9"))
    } else if name.len() > MAX_LENGTH {
        Err(format!("a name can have at most {MAX_LENGTH} characters"))
    } else if Document::parse(name).root().as_str() != Some(name) {
        Err(format!("`{name}` would not be read as text"))
    } else {
        Ok(())
    }
}

/// A name that SAM would derive from `new_name`, and that is taken.
fn derived_collision<'a>(context: Context<'a>, symbol: Symbol<'a>, new_name: &str) -> Option<String> {
    let is_own = |name| {
        symbol::source_of(context, name)
            .is_some_and(|source| source.key() == symbol.declaration && symbol::is_named_after(name, source))
    };
    let own = context.generated_resources().map(|made| made.name()).filter(|name| is_own(name));
    let mut derived = own.filter_map(|name| Some(format!("{new_name}{}", name.strip_prefix(symbol.name())?)));
    derived.find(|name| context.resource(name).is_some() || context.template().parameter(name).is_some())
}

/// What already goes by `new_name` where the symbol is declared or used.
fn holder_of<'a>(context: Context<'a>, symbol: Symbol<'a>, new_name: &str) -> Option<&'static str> {
    let (template, map) = (context.template(), symbol.declaration.parent()?);
    let is_named = |node: Node| node.text() == Some(new_name);
    match symbol.role {
        Role::Parameter | Role::Resource if template.parameter(new_name).is_some() => Some("a parameter"),
        Role::Parameter | Role::Resource if context.resource(new_name).is_some() => Some("a resource"),
        Role::Parameter | Role::Resource => {
            let mut uses = template.references().iter().filter(|used| used.name.text == symbol.name());
            let is_captured = uses.any(|used| {
                let variables = used.call.and_then(|call| call.argument_of(Function::Sub)?.item(1));
                variables.is_some_and(|variables| variables.get(new_name).is_some())
                    || cfnls_model::loop_variables(used.node).any(is_named)
            });
            is_captured.then_some("a variable where this one is used")
        }
        Role::Variable => {
            let scope = if symbol.declaration.is_key() { map.parent()?.item(0)? } else { map };
            let is_used = template.references_in(scope).iter().any(|used| used.name.text == new_name);
            (is_used || map.get(new_name).is_some()).then_some("another variable here")
        }
        Role::MappingKey => {
            let mapping =
                template.owner(symbol.declaration).filter(|owner| owner.section == Section::Mappings)?.entry.value;
            let is_taken = match map == mapping {
                true => map.get(new_name).is_some(),
                false => mapping.entries().any(|row| row.value.get(new_name).is_some()),
            };
            is_taken.then_some("another key of this mapping")
        }
        _ => map.get(new_name).map(|_| "another entry of this section"),
    }
}
