use std::cell::OnceCell;

use cfnls_grammar::Node;
use cfnls_model::{Candidate, Choice, Inputs, Resolver, Scenario, Template, Value};

/// Evaluates expressions for one deployment: with the given inputs, and else the parameters' defaults.
pub(super) struct Evaluator<'d> {
    template: &'d Template<'d>,
    /// The values of parameters, pseudo parameters and loop variables.
    pub inputs: Inputs,
    /// The parameters' values as a scenario, which decides conditions too.
    scenario: OnceCell<Scenario<'d>>,
    given: &'d Inputs,
}

impl<'d> Evaluator<'d> {
    pub fn new(template: &'d Template<'d>, given: &'d Inputs) -> Self {
        let inputs = values(template, given).map(|choice| (choice.name.to_owned(), choice.value.into_owned()));
        Self { template, inputs: inputs.collect(), scenario: OnceCell::new(), given }
    }

    /// The one value of `node`, of which a list's items may still be unknown.
    pub fn candidate(&self, node: Node<'d>) -> Option<Candidate<'d>> {
        let only = |scenario: &Scenario<'d>| {
            let mut found = Resolver::new(self.template, &self.inputs).resolve(node, scenario);
            let last = found.pop().filter(|last| !matches!(last.value, Value::Unknown(_)))?;
            found.iter().all(|other| other.value == last.value).then_some(last)
        };
        only(&Scenario::default()).or_else(|| only(self.scenario()))
    }

    pub fn text(&self, node: Node<'d>) -> Option<String> {
        self.candidate(node)?.value.as_text().map(str::to_owned)
    }

    /// The branch that an `Fn::If` takes.
    pub fn branch(&self, argument: Node<'d>) -> Option<Node<'d>> {
        let [condition, if_true, if_false] = argument.tuple()?;
        let name = condition.text()?;
        match [true, false].map(|holds| self.template.assume(self.scenario(), name, holds).is_some()) {
            [true, false] => Some(if_true),
            [false, true] => Some(if_false),
            _ => None,
        }
    }

    fn scenario(&self) -> &Scenario<'d> {
        self.scenario.get_or_init(|| {
            let choose = |scenario: Scenario<'d>, choice| self.template.choose(&scenario, choice).unwrap_or(scenario);
            values(self.template, self.given).fold(Scenario::default(), choose)
        })
    }
}

fn values<'d>(template: &'d Template<'d>, given: &'d Inputs) -> impl Iterator<Item = Choice<'d>> {
    let pseudo = given.iter().filter(|(name, _)| name.starts_with("AWS::"));
    let pseudo = pseudo.map(|(name, value)| Choice { name, value: value.into(), source: None });
    let plain = template.parameters().filter(|parameter| !parameter.is_stored() && !parameter.is_no_echo());
    pseudo.chain(plain.filter_map(|parameter| {
        let value = given.get(parameter.name()).map(Into::into).or_else(|| parameter.default()?.deployed_text())?;
        Some(Choice { name: parameter.name(), value, source: None })
    }))
}
