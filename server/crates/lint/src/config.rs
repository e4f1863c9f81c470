//! cfn-lint's configuration: one layer each from the flags, a template's `Metadata` and `.cfnlintrc`.

use cfnls_grammar::{Document, Kind, Node};
use cfnls_model::{Inputs, Name};
use cfnls_schema::Region;
use serde_json::{Map, Value};

use crate::place::Place;
use crate::rules::setup::configuration::{CONFIGURATION, METADATA};
use crate::wording::{describe, list, quote};
use crate::{Finding, Rule};

/// Stands for every region.
pub const ALL_REGIONS: &str = "ALL_REGIONS";

pub const FORMATS: [&str; 7] = ["pretty", "parseable", "json", "quiet", "junit", "sarif", "github"];

/// The values of `non_zero_exit_code`, each failing on one level more.
pub const THRESHOLDS: [&str; 4] = ["none", "error", "warning", "informational"];

pub const NO_PLUGINS: &str =
    "cfnls cannot run rules written in Python: write them as custom rules, or run cfn-lint for them";

#[derive(Clone, Copy)]
enum Shape {
    Switch,
    Text,
    OneOf(&'static [&'static str]),
    List,
    Regions,
    /// For each rule, a map of options.
    Options,
    /// A list of maps from parameters to values.
    Parameters,
    Plugins,
}

/// Each setting, and whether a template may have it.
const SETTINGS: [(&str, Shape, bool); 22] = [
    ("append_rules", Shape::Plugins, true),
    ("configure_rules", Shape::Options, true),
    ("custom_rules", Shape::Text, false),
    ("debug", Shape::Switch, false),
    ("deployment_files", Shape::List, false),
    ("format", Shape::OneOf(&FORMATS), false),
    ("ignore_bad_template", Shape::Switch, true),
    ("ignore_checks", Shape::List, true),
    ("ignore_templates", Shape::List, false),
    ("include_checks", Shape::List, true),
    ("include_experimental", Shape::Switch, true),
    ("mandatory_checks", Shape::List, false),
    ("merge_configs", Shape::Switch, true),
    ("non_zero_exit_code", Shape::OneOf(&THRESHOLDS), false),
    ("output_file", Shape::Text, false),
    ("override_spec", Shape::Text, false),
    ("parameter_files", Shape::List, false),
    ("parameters", Shape::Parameters, true),
    ("regions", Shape::Regions, true),
    ("registry_schemas", Shape::List, false),
    // cfn-lint accepts this one and never reads it.
    ("template_parameters", Shape::Parameters, false),
    ("templates", Shape::List, false),
];

/// The options of rules that take a list, also where only one value is given.
const LIST_OPTIONS: [&str; 2] = ["exceptions", "additional_low_value_types"];

/// Settings by their names in `.cfnlintrc`. Those that are empty or false are left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Config(Map<String, Value>);

impl Config {
    /// The good settings of a `.cfnlintrc`, and what is wrong with the others.
    pub fn of_file(document: &Document) -> (Self, Vec<Finding>) {
        match document.errors().first() {
            Some(error) => (Self::default(), vec![CONFIGURATION.at(error.span, &error.message)]),
            None => Self::read(document.root(), &CONFIGURATION),
        }
    }

    /// The good settings under a template's `Metadata`, and what is wrong with the others.
    pub fn of_template(document: &Document) -> (Self, Vec<Finding>) {
        let own = document.root().get("Metadata").and_then(|metadata| metadata.get("cfn-lint"));
        let config = own.and_then(|own| if own.is_map() { own.get("config") } else { Some(own) });
        config.map(|config| Self::read(config, &METADATA)).unwrap_or_default()
    }

    fn read(map: Node, rule: &'static Rule) -> (Self, Vec<Finding>) {
        let (mut config, mut faults) = (Self::default(), Vec::new());
        if !map.is_map() && !matches!(map.kind(), Kind::Null | Kind::Broken) {
            faults.push(rule.at(Place::span(&map), format!("the settings must be a map, not {}", describe(map))));
        }
        for entry in map.entries().filter(|entry| !matches!(entry.value.kind(), Kind::Null | Kind::Broken)) {
            let name = entry.name();
            match SETTINGS.iter().find(|(known, ..)| *known == name) {
                Some((_, _, false)) if *rule == METADATA => faults
                    .push(rule.at(entry.key.span(), format!("`{name}` has no effect here: move it to `.cfnlintrc`"))),
                Some(&(_, shape, _)) => match shape.read(entry.value) {
                    Ok(value) => config.set(name, value),
                    Err((node, cause)) => faults.push(rule.at(Place::span(&node), format!("`{name}`: {cause}"))),
                },
                None => {
                    let fault =
                        faults.push_mut(rule.at(entry.key.span(), format!("there is no setting {}", quote(name))));
                    if let Some(typed) = Name::of(entry.key) {
                        fault.suggest(typed, SETTINGS.map(|(known, ..)| known));
                    }
                }
            }
        }
        (config, faults)
    }

    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        debug_assert!(SETTINGS.iter().any(|(known, ..)| *known == name), "{name}");
        match value.into() {
            Value::Null | Value::Bool(false) => {}
            Value::Array(items) if items.is_empty() => {}
            Value::Object(entries) if entries.is_empty() => {}
            value => _ = self.0.insert(name.to_owned(), value),
        }
    }

    /// Each setting from the first layer that has it. With `merges`, lists and maps are joined.
    pub fn layered<'l>(layers: impl IntoIterator<Item = &'l Self>, merges: bool) -> Self {
        let mut all = Map::new();
        for (name, lower) in layers.into_iter().flat_map(|layer| &layer.0) {
            match (all.get_mut(name), lower) {
                (None, _) => _ = all.insert(name.clone(), lower.clone()),
                (Some(Value::Array(items)), Value::Array(more)) if merges => items.extend(more.iter().cloned()),
                (Some(Value::Object(entries)), Value::Object(more)) if merges => {
                    more.iter().for_each(|(key, value)| _ = entries.entry(key).or_insert_with(|| value.clone()));
                }
                _ => {}
            }
        }
        Self(all)
    }

    fn get(&self, name: &str) -> &Value {
        debug_assert!(SETTINGS.iter().any(|(known, ..)| *known == name), "{name}");
        self.0.get(name).unwrap_or(&Value::Null)
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.get(name) == true
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name).as_str()
    }

    /// An empty item is left out: as the prefix of ids it would match them all.
    pub fn list(&self, name: &str) -> Vec<String> {
        let items = self.get(name).as_array().into_iter().flatten().filter_map(Value::as_str);
        items.filter(|item| !item.is_empty()).map(String::from).collect()
    }

    /// Sorted, but for the first.
    pub(crate) fn regions(&self) -> Vec<Region> {
        let names = self.list("regions");
        let is_wanted = |region: &Region| names.iter().any(|name| name == region.name() || name == ALL_REGIONS);
        let first = names.iter().find_map(|name| Region::parse(name)).unwrap_or_default();
        let others = Region::all().filter(|region| *region != first && is_wanted(region));
        [first].into_iter().chain(others).collect()
    }

    /// The sets of parameter values to check a template with.
    pub fn parameter_sets(&self) -> Vec<Inputs> {
        let sets = self.get("parameters").as_array().into_iter().flatten().filter_map(Value::as_object);
        let value = |(name, value): (&String, &Value)| Some((name.clone(), value.as_str()?.to_owned()));
        sets.map(|set| set.iter().filter_map(value).collect()).collect()
    }

    /// For each rule, its options in the types that it reads: flags give only text.
    pub(crate) fn options(&self) -> Map<String, Value> {
        let mut rules = self.get("configure_rules").as_object().cloned().unwrap_or_default();
        for (name, value) in rules.values_mut().filter_map(Value::as_object_mut).flatten() {
            match value.as_str().map(|text| text.to_lowercase().parse::<bool>()) {
                Some(_) if LIST_OPTIONS.contains(&name.as_str()) => *value = vec![value.take()].into(),
                Some(Ok(switch)) => *value = switch.into(),
                _ => {}
            }
        }
        rules
    }
}

impl Shape {
    /// The value, or the node that is wrong and why.
    fn read(self, node: Node<'_>) -> Result<Value, (Node<'_>, String)> {
        fn unlike<'d>(wanted: &str, node: Node<'d>) -> (Node<'d>, String) {
            (node, format!("expected {wanted}, not {}", describe(node)))
        }
        let text = |node| Node::text(node).ok_or_else(|| unlike("a string", node));
        let map = |node| if Node::is_map(node) { Ok(node.entries()) } else { Err(unlike("a map", node)) };
        match self {
            Self::Switch => node.as_bool().map(Value::from).ok_or_else(|| unlike("`true` or `false`", node)),
            Self::Text => text(node).map(Value::from),
            Self::OneOf(known) if !known.contains(&text(node)?) => Err(unlike(&list(known, "or"), node)),
            Self::OneOf(_) => text(node).map(Value::from),
            Self::Options => map(node)?.try_for_each(|rule| map(rule.value).map(drop)).map(|()| node.to_json()),
            _ if !node.is_list() => Err(unlike("a list", node)),
            Self::Plugins if !node.is_empty() => Err((node, NO_PLUGINS.to_owned())),
            Self::List | Self::Plugins => node.items().map(text).collect(),
            Self::Regions => {
                let region = |item| match text(item)? {
                    name if name == ALL_REGIONS || Region::parse(name).is_some() => Ok(name),
                    name => Err((item, format!("there is no region {}", quote(name)))),
                };
                node.items().map(region).collect()
            }
            Self::Parameters => {
                let value = |node| parameter_value(node).ok_or_else(|| unlike("a string or a list of strings", node));
                let set = |item| map(item)?.map(|entry| Ok((entry.name(), value(entry.value)?))).collect();
                node.items().map(set).collect::<Result<Vec<Value>, _>>().map(Value::from)
            }
        }
    }
}

/// A parameter's value as CloudFormation takes it: a list is joined by commas.
pub(crate) fn parameter_value(node: Node) -> Option<String> {
    let scalar = |node: Node| node.as_bool().map(|value| value.to_string()).or(node.text().map(String::from));
    if node.is_list() { Some(node.items().map(scalar).collect::<Option<Vec<_>>>()?.join(",")) } else { scalar(node) }
}
