//! Which resources a template can refer to, and what their types are.

use cfnls_model::{Resource, SERVERLESS, Section};
use cfnls_schema::{Region, ResourceType};
use cfnls_transform::Analysis;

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
            let is_unexpanded = resource.is_serverless() || resource.body().is_incomplete();
            is_unexpanded && (name.starts_with(resource.name()) || name.starts_with("Serverless"))
        };
        deployed.is_open(Section::Resources)
            || deployed.module_of(name).is_some()
            || deployed.has_transform(SERVERLESS) && deployed.resources().any(may_make)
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
