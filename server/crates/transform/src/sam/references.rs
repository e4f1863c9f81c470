//! Points references at the logical ids that SAM chose: `Worker.Alias`, a layer, a connector.

use std::collections::BTreeMap;

use cfnls_grammar::{Function, Node, NodeId};
use cfnls_model::{Reference, ReferenceKind};

use super::field::fill;
use super::output::Sam;
use super::values::attribute;
use crate::tree::Tree;

pub(super) fn redirect<'d>(sam: &Sam<'d>, root: &mut Tree<'d>) {
    if sam.aliases.is_empty() && sam.replaced.is_empty() {
        return;
    }
    let references = sam.template.references().iter().filter(|reference| reference.local.is_none());
    let mut changes = BTreeMap::new();
    let mut last = None;
    // One change serves all the variables of a string.
    for reference in references.filter(|reference| last.replace(reference.node) != Some(reference.node)) {
        changes.extend(change(sam, reference).map(|(node, tree)| (node.id(), tree)));
    }
    if !changes.is_empty() {
        root.replace(&|node| apply(&changes, node));
    }
}

fn apply<'d>(changes: &BTreeMap<NodeId, Tree<'d>>, node: Node<'d>) -> Option<Tree<'d>> {
    let (&id, changed) = changes.range(node.id()..).next()?;
    match id == node.id() {
        true => Some(changed.clone()),
        false if node.holds(node.document().node(id)) => Tree::edit(node, |child| apply(changes, child)),
        false => None,
    }
}

/// The node to replace for a reference, and its new value.
fn change<'d>(sam: &Sam<'d>, reference: &Reference<'d>) -> Option<(Node<'d>, Tree<'d>)> {
    let node = reference.node;
    match reference.kind {
        ReferenceKind::Ref => Some((node, Tree::from(renamed(sam, node.text()?)?).at(node))),
        ReferenceKind::Sub => {
            let text = fill(node.text()?, |name| Some(format!("${{{}}}", renamed(sam, name)?)))?;
            Some((node, Tree::from(text).at(node)))
        }
        ReferenceKind::GetAtt => {
            let call = reference.call?;
            let argument = call.argument_of(Function::GetAtt)?;
            let parts: Option<Vec<_>> = argument.items().map(Node::text).collect();
            let path = renamed(sam, &argument.text().map_or(parts?.join("."), str::to_owned))?;
            let (id, name) = path.split_once('.')?;
            Some((call, attribute(id.to_owned(), name.to_owned()).at(node)))
        }
        ReferenceKind::DependsOn => {
            let list = node.parent().filter(|parent| parent.is_list()).unwrap_or(node);
            let names = || list.items().chain((list == node).then_some(node));
            let replaced = |name: Node<'d>| sam.replaced.get(name.text()?);
            replaced(node)?;
            let names = names().flat_map(|name| match replaced(name) {
                Some(ids) => ids.iter().map(|id| Tree::from(id).at(name)).collect(),
                None => vec![name.into()],
            });
            let mut names: Vec<Tree> = names.collect();
            let is_layer = list == node && sam.aliases.contains_key(reference.name.text);
            Some((list, if is_layer { names.pop()? } else { Tree::list(names).at(list) }))
        }
        _ => None,
    }
}

/// `Worker.Version.Arn` as `WorkerVersion0123456789.Arn`.
fn renamed(sam: &Sam, path: &str) -> Option<String> {
    let ends = path.match_indices('.').map(|(index, _)| index).chain([path.len()]).take(2);
    ends.filter_map(|end| Some(format!("{}{}", sam.aliases.get(&path[..end])?, &path[end..]))).last()
}
