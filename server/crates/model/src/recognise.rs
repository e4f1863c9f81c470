use cfnls_grammar::{Document, Kind, Node};

use crate::Section;

/// Whether a YAML or JSON document is meant as a template, even a half-typed one.
pub fn is_template(document: &Document) -> bool {
    let root = document.root();
    if root.kind() == Kind::Broken {
        let text = document.text();
        return text.contains("AWSTemplateFormatVersion") || text.contains("Resources") && text.contains("AWS::");
    }
    let names_aws = |node: Node| node.source().contains("AWS::");
    // A list of `Resources` is a CodeDeploy AppSpec or the output of the AWS CLI.
    let resources = root.get("Resources").filter(|resources| !resources.is_list() && !resources.is_scalar());
    let has_only_sections = root.entries().all(|entry| Section::KEYS.contains(&entry.name()));
    root.get("AWSTemplateFormatVersion").is_some()
        || root.get("Transform").is_some_and(names_aws)
        || resources.is_some_and(|resources| {
            resources.entries().any(|entry| is_resource(entry.value))
                || resources.is_incomplete() && names_aws(resources)
                || has_only_sections && resources.entries().all(|entry| is_unfinished(entry.value))
        })
}

fn is_resource(body: Node) -> bool {
    match body.get("Type").and_then(Node::as_str) {
        Some(name) => {
            ["AWS::", "Custom::", "Alexa::"].iter().any(|prefix| name.starts_with(prefix)) || name.ends_with("::MODULE")
        }
        None => body.is_incomplete() && body.source().contains("AWS::"),
    }
}

/// What a first resource looks like before it has a type of AWS's.
fn is_unfinished(body: Node) -> bool {
    body.kind() == Kind::Null || body.is_incomplete() || body.get("Type").is_some() || body.get("Properties").is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn templates_are_told_from_other_files() {
        for (text, expected) in [
            ("Resources:\n  A:\n    Type: AWS::SNS::Topic\n", true),
            ("{\"Resources\": {\"A\": {\"Type\": \"Custom::Thing\"}}}", true),
            ("AWSTemplateFormatVersion: 2010-09-09\n", true),
            ("Transform: AWS::Serverless-2016-10-31\n", true),
            ("Resources:\n  A:\n    Type:\n", true),
            ("version: 0.0\nResources:\n  - Target:\n      Type: AWS::ECS::Service\n", false),
            ("service: shop\nresources:\n  Resources:\n    A:\n      Type: AWS::SNS::Topic\n", false),
            ("ROSTemplateFormatVersion: 2015-09-01\nResources:\n  A:\n    Type: ALIYUN::ECS::VPC\n", false),
            ("{\"Resources\": {\"Title\": \"Hello\"}}", false),
            ("name: build\non: [push\n", false),
            ("", false),
        ] {
            assert_eq!(is_template(&Document::parse(text)), expected, "{text}");
        }
    }
}
