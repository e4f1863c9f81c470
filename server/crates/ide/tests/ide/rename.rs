use cfnls_ide::Renaming;

use crate::fixture::{Fixture, function, sam_output};

/// `@` is the name to change, `%` the same word where it must stay, and `$0` lies just before a `@`.
#[track_caller]
fn follows(yaml: &str) {
    let spell = |name| yaml.replace('@', name).replace('%', "Old");
    let expected = Fixture::both(&spell("New"));
    for (fixture, expected) in Fixture::both(&spell("Old")).iter().zip(expected) {
        assert_eq!(fixture.after(&rename(fixture, "New").unwrap().edits), expected.text);
    }
}

fn rename(fixture: &Fixture, name: &str) -> Result<Renaming, String> {
    cfnls_ide::rename(fixture.context(), fixture.offset, name)
}

#[test]
fn parameters() {
    follows(
        "Metadata:
  AWS::CloudFormation::Interface:
    ParameterGroups: [{Label: {default: %}, Parameters: [@]}]
    ParameterLabels: {@: {default: %}}
Parameters: {$0@: {Type: String, Description: %}}
Rules: {A: {Assertions: [{Assert: !Equals [!Ref @, !ValueOf [@, %]]}]}}
Conditions: {%: !Equals [{Ref: @}, %]}
Outputs:
  %:
    Value: !Sub |
      ${@} % ${!%}
      ${ @ }
  B: {Value: !Sub ['${%}', {%: !Ref @}]}",
    );
}

#[test]
fn resources() {
    follows(
        "Resources:
  @: {Type: AWS::S3::Bucket}
  B: {DependsOn: $0@, Properties: {A: !GetAtt @.Arn, B: !GetAtt [@, %], C: !Sub '${@.Arn}/%'}}
  %er: {DependsOn: [B, @]}",
    );
}

#[test]
fn conditions() {
    follows(
        "Conditions: {@: !Equals [a, %], B: !Not [!Condition @]}
Resources: {A: {Condition: @, Properties: {A: !If [$0@, %, b], B: {Condition: %}}}}
Outputs: {A: {Condition: @, Value: a}}",
    );
}

#[test]
fn mappings_and_their_keys() {
    follows("Mappings: {$0@: {%: {%: a}}}\nOutputs: {A: {Value: !FindInMap [@, %, %]}}");
    follows("Mappings: {M: {$0@: {%: a}}, N: {%: {%: a}}}\nOutputs: {A: {Value: !FindInMap [M, @, %]}}");
    follows("Mappings: {M: {%: {@: a}, B: {@: b}}}\nOutputs: {A: {Value: !FindInMap [M, !Ref AWS::Region, $0@]}}");
}

#[test]
fn variables() {
    follows("Parameters: {%: {}}\nOutputs: {A: {Value: !Sub ['${$0@}-${@}', {@: !Ref %}]}}");
    follows(
        "Transform: AWS::LanguageExtensions
Outputs: {'Fn::ForEach::%': [$0@, [a], {'A${@}': {Value: !Ref @}, 'B&{@}': {Value: !Sub '${@}'}}]}",
    );
}

#[test]
fn names_that_sam_derives() {
    follows(
        "Transform: AWS::Serverless-2016-10-31
Resources:
  $0@:
    Type: AWS::Serverless::Function
    Properties: {InlineCode: a, Handler: a.b, Runtime: python3.13, AutoPublishAlias: live}
  %Queue: {Type: AWS::SQS::Queue, DependsOn: @Role}
  Link:
    Type: AWS::Serverless::Connector
    Properties: {Source: {Id: @}, Destination: {Id: %Queue}, Permissions: [Write]}
Outputs:
  A: {Value: !Sub '${@Role.Arn} ${@.Alias} ${%Queue}'}",
    );
}

#[test]
fn names_that_sam_shares_stay() {
    for fixture in Fixture::both(&sam_output("!Ref ServerlessRestApi").replace("Worker:", "Server$0:")) {
        assert_eq!(rename(&fixture, "New").unwrap().edits.len(), 1);
    }
}

#[test]
fn only_a_resource_comes_with_a_warning() {
    for (properties, warns) in [("Role: !Ref Lo$0gs", true), ("Role: !Ref E$0nv", false)] {
        for fixture in Fixture::both(&function(properties)) {
            assert_eq!(
                rename(&fixture, "New").unwrap().warning.is_some_and(|warning| warning.contains("delete")),
                warns
            );
        }
    }
}

#[test]
fn what_would_break_the_template_is_refused() {
    let by_loop = "Transform: AWS::LanguageExtensions\nParameters: {Re$0d: {}}\n\
                   Outputs: {'Fn::ForEach::A': [Team, [Red], {'${Team}': {Value: !Ref {Ref: Team}}}]}";
    for (yaml, name, reason) in [
        (function("Role: !Ref Lo$0gs"), "my-logs", "only letters and digits"),
        (function("Role: !Ref Lo$0gs"), "", "only letters and digits"),
        (function("Role: !Ref Lo$0gs"), "true", "would not be read as text"),
        (function("Role: !Ref Lo$0gs"), "Access", "already the name of a resource"),
        (function("Role: !Ref Lo$0gs"), "Env", "already the name of a parameter"),
        (function("Role: !Sub ['${E$0nv}${A}', {A: a}]"), "A", "a variable"),
        (function("Role: !FindInMap [Sizes, dev, Di$0sk]"), "Memory", "another key"),
        (function("Role: !FindInMap [Sizes, d$0ev, !FindInMap [Sizes, !Ref Env, Disk]]"), "test", "may compute"),
        (function("Role: !Ref AWS::Re$0gion"), "A", "only a name that this template declares"),
        (sam_output("!Ref Wor$0ker").replace("Access", "JobRole"), "Job", "a second `JobRole`"),
        (by_loop.to_owned(), "Green", "would not follow"),
    ] {
        for fixture in Fixture::both(&yaml) {
            let refusal = rename(&fixture, name).unwrap_err();
            assert!(refusal.contains(reason), "{refusal}");
        }
    }
}

#[test]
fn a_syntax_error_stops_a_rename_only_if_it_hides_a_use() {
    let with_output =
        |value: &str| Fixture::new(&format!("{}Outputs:\n  A:\n    Value: {value}\n", function("Role: !Ref Lo$0gs")));
    assert_eq!(rename(&with_output("[never closed"), "New").unwrap().edits.len(), 2);
    assert!(rename(&with_output("!Sub '${Logs}"), "New").unwrap_err().contains("syntax error"));
}

#[test]
fn an_alias_follows_only_if_its_anchor_does() {
    let fixture = |anchor: &str| {
        Fixture::new(&format!("Resources:\n  Lo$0gs: {{}}\n  A: {{{anchor}: &a Logs}}\n  B: {{DependsOn: *a}}"))
    };
    assert_eq!(rename(&fixture("DependsOn"), "New").unwrap().edits.len(), 2);
    assert!(rename(&fixture("Description"), "New").unwrap_err().contains("alias"));
}
