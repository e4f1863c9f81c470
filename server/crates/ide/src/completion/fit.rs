//! Scores how well a name fits the property that it is wanted for.

use cfnls_grammar::{Function, Node};
use cfnls_model::{Parameter, Resource};
use cfnls_schema::{Attribute, Schema, Types};
use rustc_hash::FxHashMap;

use super::Cursor;

/// The least score of a name whose kind of value is the very one that is due.
pub(super) const CERTAIN: i32 = 100;

pub(super) struct Wish<'a> {
    pub cursor: &'a Cursor<'a>,
    /// What the schema calls the value, such as `AWS::IAM::Role.Arn`.
    formats: Vec<&'static str>,
    types: Types,
    /// Those of the property's name, and of the entry's.
    key_words: Vec<String>,
    owner_words: Vec<String>,
    /// How often each name is used already: anywhere, and for a key of the same name.
    uses: FxHashMap<&'a str, (i32, i32)>,
    /// The names in the list that the cursor adds to.
    listed: Vec<&'a str>,
}

impl<'a> Wish<'a> {
    /// `is_whole` says whether the name will give the whole value, so that the schema applies to it.
    pub fn new(cursor: &'a Cursor<'a>, is_whole: bool) -> Self {
        let (slot, template) = (&cursor.slot, cursor.template);
        let schemas = slot.schemas.iter().filter(|_| is_whole).flat_map(|schema| schema.branches());
        let mut uses = FxHashMap::<_, (i32, i32)>::default();
        for reference in template.references() {
            let counts = uses.entry(reference.name.text).or_default();
            let holder = reference.call.unwrap_or(reference.node);
            *counts = (counts.0 + 1, counts.1 + i32::from(holder.entry().map(|entry| entry.name()) == slot.key()));
        }
        let call = cursor.filler().parent().filter(|parent| parent.function() == Some(Function::Ref));
        let list = call
            .unwrap_or(cursor.filler())
            .parent()
            .filter(|list| list.is_list() && list.parent().and_then(Node::function).is_none());
        let siblings =
            list.into_iter().flat_map(Node::items).map(|item| item.argument_of(Function::Ref).unwrap_or(item));
        let is_output = slot.path.first() == Some(&"Outputs");
        Self {
            cursor,
            formats: schemas.filter_map(Schema::format).filter(|format| format.starts_with("AWS::")).collect(),
            types: if is_whole { slot.types() } else { Types::empty() },
            key_words: words(if is_output { slot.path.get(1).copied() } else { slot.key() }.unwrap_or_default()),
            owner_words: words(slot.path.get(1).copied().unwrap_or_default()),
            uses,
            listed: siblings.filter_map(Node::text).collect(),
        }
    }

    /// Whether the schema names the kind of thing that is due.
    pub fn is_particular(&self) -> bool {
        !self.formats.is_empty()
    }

    /// What can be told from a name alone.
    pub fn name(&self, name: &str) -> i32 {
        let (uses, alike) = self.uses.get(name).copied().unwrap_or_default();
        // What is declared and not used yet is waiting to be.
        let by_use = if uses == 0 { 6 } else { uses.min(5) + 4 * alike.min(3) };
        let by_words = 8 * shared(&self.key_words, name).min(3) + 3 * shared(&self.owner_words, name).min(4);
        if self.listed.contains(&name) { -CERTAIN } else { by_use + by_words }
    }

    pub fn parameter(&self, parameter: Parameter) -> i32 {
        // `List<AWS::EC2::Subnet::Id>` is `AWS::EC2::Subnet.Ids` to a schema.
        let item = parameter.value_type().trim_start_matches("List<").trim_end_matches('>');
        let format = item
            .rsplit_once("::")
            .map(|(thing, part)| format!("{thing}.{part}{}", if parameter.is_list() { "s" } else { "" }));
        self.name(parameter.name()) + self.kind(format.as_deref().into_iter(), parameter.is_list())
    }

    pub fn pseudo_parameter(&self, name: &str) -> i32 {
        self.uses.get(name).map_or(0, |(uses, alike)| uses.min(&5) + alike.min(&3)) - 5
            + self.kind([].into_iter(), name.ends_with("ARNs"))
    }

    pub fn reference(&self, resource: Resource) -> i32 {
        let returned = self.cursor.context.resource_type(resource.type_name()).map(|found| found.ref_schema());
        self.resource(resource)
            + self.kind(returned.into_iter().flat_map(Schema::branches).filter_map(Schema::format), false)
    }

    pub fn attribute(&self, resource: Resource, attribute: Attribute) -> i32 {
        let formats = attribute.schema.branches().into_iter().filter_map(Schema::format);
        let by_name =
            8 * shared(&self.key_words, attribute.name).min(3) + 4 * i32::from(attribute.name.ends_with("Arn"));
        self.resource(resource) + by_name + self.kind(formats, attribute.schema.types() == Types::ARRAY)
    }

    fn resource(&self, resource: Resource) -> i32 {
        let thing = resource.type_name().rsplit("::").next().unwrap_or_default();
        self.name(resource.name()) + if shared(&self.key_words, thing) == words(thing).len() as i32 { 12 } else { 0 }
    }

    fn kind<'f>(&self, formats: impl Iterator<Item = &'f str>, is_list: bool) -> i32 {
        let formats: Vec<_> = formats.filter(|format| format.starts_with("AWS::")).collect();
        if formats.iter().any(|format| self.formats.contains(format)) {
            CERTAIN
        } else if !self.types.is_empty()
            && if is_list { !self.types.contains(Types::ARRAY) } else { self.types == Types::ARRAY }
        {
            -CERTAIN
        } else if self.is_particular() && !formats.is_empty() {
            -CERTAIN / 2
        } else {
            0
        }
    }
}

/// `VPCSubnetIds` has `vpc`, `subnet` and `id`.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut words: Vec<String> = Vec::new();
    for (index, letter) in letters.iter().enumerate().filter(|(_, letter)| letter.is_alphanumeric()) {
        let (previous, next) = (index.checked_sub(1).map(|index| letters[index]), letters.get(index + 1));
        let continues = previous.is_some_and(|previous| match letter {
            _ if !previous.is_alphanumeric() || previous.is_numeric() != letter.is_numeric() => false,
            _ if letter.is_uppercase() => previous.is_uppercase() && !next.is_some_and(|next| next.is_lowercase()),
            _ => true,
        });
        match words.last_mut().filter(|_| continues) {
            Some(word) => word.extend(letter.to_lowercase()),
            None => words.push(letter.to_lowercase().collect()),
        }
    }
    words.iter_mut().filter(|word| word.len() > 2 && word.ends_with('s')).for_each(|plural| _ = plural.pop());
    words
}

fn shared(wanted: &[String], name: &str) -> i32 {
    words(name).iter().filter(|word| wanted.contains(word)).count() as i32
}
