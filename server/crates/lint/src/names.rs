//! Which resources a template can refer to, and what their types are.

use cfnls_model::{Resource, SERVERLESS, Section};
use cfnls_schema::{Region, ResourceType};
use cfnls_transform::Analysis;

/// How the logical ids start that SAM does not derive from one of the user's.
const SHARED_PREFIXES: [&str; 5] =
    ["Serverless", "CodeDeployServiceRole", "ApiGatewayDomainName", "DomainNameAccessAssociation", "RecordSetGroup"];

#[derive(Clone, Copy)]
pub(crate) struct Names<'a> {
    analysis: &'a Analysis,
    registry: &'a [ResourceType],
    region: Region,
}

impl<'a> Names<'a> {
    pub fn new(analysis: &'a Analysis, registry: &'a [ResourceType], region: Region) -> Self {
        Self { analysis, registry, region }
    }

    /// The resource that a reference reaches: for a SAM resource, the one that SAM makes of it.
    pub fn resource(self, name: &str) -> Option<Resource<'a>> {
        self.analysis.deployed().resource(name).or_else(|| self.analysis.unrolled().resource(name))
    }

    pub fn resources(self) -> impl Iterator<Item = &'a str> {
        self.analysis.deployed().names(Section::Resources)
    }

    /// Whether something that we cannot see into may supply a resource of this name.
    pub fn may_be_supplied(self, name: &str) -> bool {
        let deployed = self.analysis.deployed();
        let may_make = |resource: Resource| {
            let body = resource.body();
            let is_unexpanded = resource.is_serverless() || body.is_incomplete() || body.get("Connectors").is_some();
            // A queue or its policy may have any logical id that an event asks for.
            let is_asked_for = || body.descendants().any(|node| node.text() == Some(name) && !node.is_key());
            is_unexpanded
                && (SHARED_PREFIXES.iter().chain([&resource.name()]).any(|prefix| name.starts_with(prefix))
                    || is_asked_for())
        };
        deployed.is_open(Section::Resources)
            || deployed.module_of(name).is_some()
            || self.analysis.is_digested_id(name)
            || deployed.has_transform(SERVERLESS) && deployed.resources().any(may_make)
    }

    /// The resource that a name such as `Worker.Alias` stands for.
    pub fn aliased(self, name: &str, suffix: &str) -> Option<Resource<'a>> {
        let (_, id) = self.analysis.aliases().find(|(alias, _)| alias.split_once('.') == Some((name, suffix)))?;
        self.resource(id)
    }

    /// The type of this name in the region being checked.
    pub fn regional_type(self, name: &str) -> Option<ResourceType> {
        let registered = self.registry.iter().copied().find(|registered| registered.name() == name);
        registered.or_else(|| ResourceType::find(name, self.region))
    }

    pub fn type_of(self, resource: Resource) -> Option<ResourceType> {
        let name = resource.type_name();
        self.regional_type(name).or_else(|| ResourceType::find_anywhere(name))
    }
}
