use cfnls_model::{Name, Resource};
use cfnls_schema::{Region, ResourceType};

use crate::Rule;
use crate::context::{Context, Known, Outcome};
use crate::rule::{Check, Example};
use crate::rules::Rules;
use crate::wording::{self, quote};

pub(super) static RULES: Rules = &[&TYPE_NAME];

static TYPE_NAME: Rule = Rule {
    id: "E3006",
    title: "The resource type exists in the region",
    reason: "CloudFormation refuses a type that it does not know. A third party's type needs its schema, from \
             `--registry-schemas`.",
    example: Example { bad: "Type: AWS::SNS::Topics", mend: ("Topics", "Topic") },
    check: Check::Resource(&[], type_name),
};

fn type_name<'a>(cx: &mut Context<'a>, resource: Resource<'a>) -> Outcome {
    let name = resource.body().get("Type").and_then(Name::of).known()?;
    if !resource.is_module() && !resource.is_custom() && !cx.settings.overrides.allows(name.text) {
        cx.report(&TYPE_NAME, name, format!("your override spec does not allow {}", quote(name.text)));
        return Ok(());
    }
    if resource.is_module() || cx.names.regional_type(name.text).is_some() {
        return Ok(());
    }
    if ResourceType::find_anywhere(name.text).is_none() {
        let finding = cx.report(&TYPE_NAME, name, format!("there is no resource type {}", quote(name.text)));
        finding.suggest(name, ResourceType::names());
        if !name.text.starts_with("AWS::") && name.text.split("::").count() == 3 {
            finding.or_help("for a third party's type, give its schema with `--registry-schemas`");
        }
    } else if cx.is_deployed_in_region() {
        let elsewhere = wording::list(ResourceType::regions(name.text).map(Region::name), "and");
        let finding = cx.report(&TYPE_NAME, name, format!("{} is not available in {}", name.text, cx.region.name()));
        finding.help(format!("it is in {elsewhere}; set the region with `--regions` or in `.cfnlintrc`"));
    }
    Ok(())
}
