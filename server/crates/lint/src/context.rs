//! How a rule reads a template and reports on it.
//!
//! A rule is straight-line code for one scenario. When it reads through an `Fn::If` that is still
//! open, `?` ends the run, and it is run again for each outcome. When it reads what cannot be
//! known, `?` ends it silently.

use std::borrow::Cow;

use cfnls_grammar::{Function, Kind, Node};
use cfnls_model::{
    Branch, Candidate, Choice, Inputs, LOOP_PREFIX, Resolver, Resource, Scenario, Template, is_no_value, value_function,
};
use cfnls_schema::Region;
use cfnls_transform::Analysis;

use crate::names::Names;
use crate::place::Place;
use crate::{Finding, Neighbours, Rule, Settings};

/// Past this many runs of one check, the scenarios left over are unknown.
const MAX_RUNS: usize = 128;

/// Why a rule cannot go on in the current scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop<'a> {
    /// The answer depends on this condition.
    Depends(&'a str),
    /// The answer cannot be known, or the rule does not apply.
    Unknown,
}

pub(crate) type Outcome<'a, T = ()> = Result<T, Stop<'a>>;

/// Lets `?` end a rule on a `None`.
pub(crate) trait Known<T> {
    fn known<'a>(self) -> Outcome<'a, T>;
}

impl<T> Known<T> for Option<T> {
    fn known<'a>(self) -> Outcome<'a, T> {
        self.ok_or(Stop::Unknown)
    }
}

pub(crate) struct Context<'a> {
    pub analysis: &'a Analysis,
    /// The template being checked: [`Analysis::unrolled`], but for the checks of what SAM makes.
    pub template: &'a Template<'a>,
    pub names: Names<'a>,
    pub settings: &'a Settings,
    pub neighbours: Neighbours<'a>,
    pub region: Region,
    pub inputs: &'a Inputs,
    pub scenario: Scenario<'a>,
    pub findings: Vec<Finding>,
}

impl<'a> Context<'a> {
    pub fn report(&mut self, rule: &'static Rule, place: impl Place, message: impl Into<String>) -> &mut Finding {
        self.findings.push_mut(Finding::new(rule, place.span(), message.into()))
    }

    /// Runs `check` for each way in which the conditions that it reads can fall. A finding that
    /// comes up in only some of them says which.
    pub fn explore(&mut self, mut check: impl FnMut(&mut Self) -> Outcome<'a>) {
        self.explore_within(&mut check, &mut { MAX_RUNS });
    }

    fn explore_within(&mut self, check: &mut dyn FnMut(&mut Self) -> Outcome<'a>, runs: &mut usize) {
        let start = self.findings.len();
        let Some(left) = runs.checked_sub(1) else { return };
        *runs = left;
        let Err(Stop::Depends(condition)) = check(self) else { return };
        self.findings.truncate(start);
        let [if_true, if_false] = [true, false].map(|holds| {
            let scenario = self.template.assume(&self.scenario, condition, holds)?;
            self.within(scenario, |cx| cx.explore_within(check, runs));
            Some(self.findings.split_off(start))
        });
        match (if_true, if_false) {
            (Some(if_true), Some(if_false)) => self.merge(condition, if_true, if_false),
            (if_true, if_false) => self.findings.extend(if_true.or(if_false).unwrap_or_default()),
        }
    }

    fn merge(&mut self, condition: &str, if_true: Vec<Finding>, mut if_false: Vec<Finding>) {
        let only_if = |mut finding: Finding, holds: bool| {
            finding.circumstances.insert(0, format!("`{condition}` is {holds}"));
            finding
        };
        for finding in if_true {
            let twin = if_false.iter().position(|other| other.repeats(&finding)).map(|index| if_false.remove(index));
            self.findings.push(match twin {
                Some(twin) if twin.circumstances == finding.circumstances => finding,
                Some(twin) if twin.circumstances.len() < finding.circumstances.len() => only_if(twin, false),
                _ => only_if(finding, true),
            });
        }
        self.findings.extend(if_false.into_iter().map(|finding| only_if(finding, false)));
    }

    /// Runs `check` in another scenario.
    pub fn within<T>(&mut self, scenario: Scenario<'a>, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scenario, scenario);
        let result = check(self);
        self.scenario = outer;
        result
    }

    /// What stands at `path` (see [`Template::select`]) below `node`.
    pub fn select(&self, node: Node<'a>, path: &str) -> Vec<Branch<'a>> {
        self.template.select(node, path, &self.scenario)
    }

    /// Explores `check` on each node at `path` by itself, so that their conditions do not multiply.
    pub fn each(&mut self, node: Node<'a>, path: &str, mut check: impl FnMut(&mut Self, Node<'a>) -> Outcome<'a>) {
        for Branch { node, scenario } in self.select(node, path) {
            self.within(scenario, |cx| cx.explore(|cx| check(cx, node)));
        }
    }

    /// `node` with its `Fn::If`s decided; `None` for `AWS::NoValue`.
    pub fn decide(&self, mut node: Node<'a>) -> Outcome<'a, Option<Node<'a>>> {
        while let Some(argument) = node.argument_of(Function::If) {
            let [condition, if_true, if_false] = argument.tuple().known()?;
            let name = condition.text().known()?;
            node = if self.scenario.condition(name).ok_or(Stop::Depends(name))? { if_true } else { if_false };
        }
        Ok((!is_no_value(node)).then_some(node))
    }

    /// The value at a dotted `path` of keys below `node`, or `None` if it is certainly absent.
    pub fn get(&self, node: Node<'a>, path: &str) -> Outcome<'a, Option<Node<'a>>> {
        let mut found = self.decide(node)?;
        for key in path.split('.') {
            let Some(map) = found else { break };
            found = match map.get(key) {
                Some(value) => self.decide(value)?,
                None if is_closed(map) => None,
                None => return Err(Stop::Unknown),
            };
        }
        Ok(found)
    }

    pub fn has(&self, node: Node<'a>, path: &str) -> Outcome<'a, bool> {
        Ok(self.get(node, path)?.is_some())
    }

    /// The literal at `path`, as it is deployed, or `None` if absent. A function is unknown.
    pub fn text(&self, node: Node<'a>, path: &str) -> Outcome<'a, Option<Cow<'a, str>>> {
        self.get(node, path)?.map(|value| value.deployed_text().known()).transpose()
    }

    /// The values that an expression may have, parameter defaults among them.
    pub fn resolve(&self, node: Node<'a>) -> Vec<Candidate<'a>> {
        self.resolver().resolve(node, &self.scenario)
    }

    pub fn resolver(&self) -> Resolver<'a, 'a> {
        Resolver::new(self.template, self.inputs)
    }

    /// Whether the current scenario can come about in the region being checked.
    pub fn is_deployed_in_region(&self) -> bool {
        let choose = |scenario: Scenario<'a>, (name, value): (&'static str, &'static str)| {
            self.template.choose(&scenario, Choice { name, value: value.into(), source: None })
        };
        let place = [("AWS::Region", self.region.name()), ("AWS::Partition", self.region.partition())];
        place.into_iter().try_fold(self.scenario.clone(), choose).is_some()
    }

    /// The resource that a `Ref` or `GetAtt` names.
    pub fn referenced(&self, call: Node<'a>) -> Option<Resource<'a>> {
        self.template.resource(self.reference_of(call)?.name.text)
    }
}

/// Whether `node` is a map that holds no more keys than are written.
pub(crate) fn is_closed(node: Node) -> bool {
    node.kind() == Kind::Null
        || node.is_map()
            && !node.is_incomplete()
            && value_function(node).is_none()
            && !node.entries().any(|entry| supplies_keys(entry.name()))
}

/// Whether a key is an include, a macro or a loop, and so stands for other keys.
pub(crate) fn supplies_keys(key: &str) -> bool {
    key == Function::Transform.key() || key.starts_with(LOOP_PREFIX)
}
