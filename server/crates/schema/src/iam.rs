//! IAM's actions and resource kinds, by service. Names match in any letter case, as they do in IAM.

use serde::{Deserialize, Serialize};

use crate::archive::Section;

static SERVICES: Section<Service> = Section::new("iam");

#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Service {
    /// Sorted by name in lower case.
    pub actions: Vec<Action>,
    pub resource_kinds: Vec<ResourceKind>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Action {
    /// Without the prefix, as `GetObject`. All in lower case where no source has AWS's spelling.
    pub name: &'static str,
    /// Names for [`Service::resource_kind`]. An action without any takes only `Resource: "*"`.
    pub resource_kinds: Vec<&'static str>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ResourceKind {
    pub name: &'static str,
    /// Such as `arn:${Partition}:s3:::.*`: `${...}` is a variable and `.*` is any text.
    pub arn_formats: Vec<&'static str>,
    pub condition_keys: Vec<&'static str>,
}

impl Service {
    /// The service with this prefix, such as `s3`.
    pub fn find(prefix: &str) -> Option<&'static Self> {
        SERVICES.get(&prefix.to_ascii_lowercase())
    }

    /// Every service's prefix, sorted.
    pub fn prefixes() -> impl ExactSizeIterator<Item = &'static str> + Clone {
        SERVICES.names()
    }

    pub fn action(&self, name: &str) -> Option<&Action> {
        let index = self.actions.binary_search_by(|action| lower_case(action.name).cmp(lower_case(name))).ok()?;
        Some(&self.actions[index])
    }

    pub fn resource_kind(&self, name: &str) -> Option<&ResourceKind> {
        self.resource_kinds.iter().find(|kind| kind.name.eq_ignore_ascii_case(name))
    }
}

fn lower_case(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().map(|byte| byte.to_ascii_lowercase())
}
