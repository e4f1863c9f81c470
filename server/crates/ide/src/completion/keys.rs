//! The keys that a map may have and does not have yet.

use cfnls_grammar::{Function, Node};
use cfnls_model::{SERVERLESS, Section};
use cfnls_schema::{Types, own, sam};

use super::snippet::{Insertion, Shape};
use super::{Cursor, Offers};
use crate::slot::Slot;
use crate::{Role, hover};

pub(super) fn offer<'a>(cursor: &'a Cursor<'a>, offers: &mut Offers<'a>) {
    let (slot, map) = (&cursor.slot, cursor.filler());
    let mut free_keys = |names: &mut dyn Iterator<Item = &str>, role, value: Shape| {
        for name in names.filter(|name| map.get(name).is_none()) {
            let entry = Insertion::Entry(Shape::text(name), value.clone());
            offers.add(name, role).map(|offer| offer.insert(|| entry));
        }
    };
    if let Some(operand) = slot.operand {
        let names: &[&str] = match (operand.function, operand.index) {
            (Function::FindInMap, Some(3)) => &["DefaultValue"],
            (Function::GetStackOutput, None) => &["StackName", "OutputName", "Region", "RoleArn"],
            (Function::Transform, None) if operand.depth == 0 => &["Name", "Parameters"],
            _ => &[],
        };
        free_keys(&mut names.iter().copied(), Role::Property, Shape::BlankText);
        if (operand.function, operand.index, operand.depth) == (Function::Sub, Some(1), 1) {
            let used = operand.argument.item(0).map(|string| cursor.template.references_in(string)).unwrap_or_default();
            let undeclared =
                used.iter().filter(|used| cursor.template.target(used).is_none()).map(|used| used.name.text);
            free_keys(&mut undeclared.filter(|name| !name.starts_with("AWS::")), Role::Variable, Shape::Blank);
        }
        return;
    }
    match slot.path[..] {
        ["Globals"] => free_keys(&mut sam::globals_sections(), Role::Property, Shape::Map(Vec::new())),
        ["Metadata", "AWS::CloudFormation::Interface", "ParameterLabels"] => {
            let label = Shape::map([("default", Shape::BlankText)]);
            free_keys(&mut cursor.template.names(Section::Parameters), Role::Parameter, label);
        }
        // The rows of a mapping should have the same keys.
        ["Mappings", _, _] => {
            let rows = map.parent().into_iter().flat_map(Node::entries).filter(|row| row.value != map);
            free_keys(
                &mut rows.flat_map(|row| row.value.entries()).map(|cell| cell.name()),
                Role::MappingKey,
                Shape::BlankText,
            );
        }
        _ => {}
    }
    nested_parameters(cursor, offers);
    properties(cursor, slot.clone(), Insertion::Entry, offers);
    // Below a key whose value is a list, the dash comes with the first key.
    if slot.types() == Types::ARRAY && cursor.may_be_value() {
        properties(cursor, slot.item(), Insertion::Item, offers);
    }
}

fn properties<'a>(
    cursor: &'a Cursor<'a>,
    slot: Slot<'a>,
    insertion: fn(Shape, Shape) -> Insertion,
    offers: &mut Offers<'a>,
) {
    let map = cursor.filler();
    let mut branches = slot.branches(map.get("Type"));
    // SAM's `Policies` take a document among other things, which its schema leaves open.
    if slot.property_path() == Some(&["Policies", "*"])
        && slot.resource.is_some_and(|resource| resource.is_serverless())
    {
        branches.push(own::policy());
    }
    let required = slot.schemas.iter().map(|schema| schema.all_required());
    let required = required
        .reduce(|left, right| left.into_iter().filter(|name| right.contains(name)).collect())
        .unwrap_or_default();
    for (holder, (name, schema)) in
        branches.iter().flat_map(|&holder| holder.properties().map(move |property| (holder, property)))
    {
        let below = Slot {
            path: [&slot.path[..], &[name]].concat(),
            schemas: vec![schema],
            holders: vec![holder],
            ..slot.clone()
        };
        if map.get(name).is_some() || !can_be_written(cursor, &below) {
            continue;
        }
        let Some(offer) = offers.add(name, if slot.path.is_empty() { Role::Section } else { Role::Property }) else {
            continue;
        };
        let is_required = required.contains(&name) && slot.section() != Some(Section::Globals);
        let is_one_of_required = holder.required_xor().contains(&name) || holder.required_or().contains(&name);
        let relevance = match below.path[..] {
            [_] => -(Section::KEYS.iter().position(|key| *key == name).unwrap_or(Section::KEYS.len()) as i32),
            _ if is_required => 3,
            ["Resources", _, "Properties"] => 2,
            _ => i32::from(is_one_of_required),
        };
        let kind = hover::type_name(schema);
        offer.relevance(relevance).detail(if is_required { format!("{kind}, required") } else { kind });
        let documented = below.clone();
        offer.document(move || hover::property(&documented));
        offer.insert(move || insertion(Shape::text(name), shape(&below)));
    }
}

fn can_be_written(cursor: &Cursor, slot: &Slot) -> bool {
    let is_read_only = slot
        .resource_type
        .zip(slot.property_path())
        .is_some_and(|(resource_type, path)| resource_type.read_only().iter().any(|read_only| read_only.is(path)));
    match slot.path[..] {
        _ if is_read_only || slot.schemas[0].as_bool() == Some(false) => false,
        ["Globals"] | ["Resources", _, "Connectors" | "IgnoreGlobals"] => cursor.template.has_transform(SERVERLESS),
        ["Globals", section, name] => sam::globals_properties(section).is_some_and(|names| names.contains(&name)),
        _ => true,
    }
}

/// The value to begin with in a slot: what is required there.
pub(super) fn shape(slot: &Slot) -> Shape {
    let schema = match slot.path[..] {
        ["Resources", _, "Properties"] => slot.resource_type.map(|resource_type| resource_type.schema()),
        [section] if Section::from_key(section).is_some() => None,
        _ => slot.schemas.first().copied(),
    };
    schema.map_or(Shape::Map(Vec::new()), |schema| Shape::of(slot.key().unwrap_or_default(), schema, 0))
}

fn nested_parameters<'a>(cursor: &'a Cursor<'a>, offers: &mut Offers<'a>) {
    let Some(file) = cursor.slot.nested_parameters(cursor.context) else { return };
    for parameter in
        file.analysis.written().parameters().filter(|parameter| cursor.filler().get(parameter.name()).is_none())
    {
        if let Some(offer) = offers.add(parameter.name(), Role::Parameter) {
            let (is_required, documentation) = (parameter.default().is_none(), hover::parameter(parameter));
            let entry = Insertion::Entry(Shape::text(parameter.name()), Shape::Blank);
            offer.detail(format!("{}{}", parameter.type_name(), if is_required { ", required" } else { "" }));
            offer.relevance(1 + i32::from(is_required)).insert(|| entry).document(|| Some(documentation));
        }
    }
}
