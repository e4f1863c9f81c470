//! A safe fix leaves what is deployed alone.

use cfnls_grammar::Document;
use cfnls_lint::{Safety, mend};

use crate::{check_with, settings};

const TOPICS: &str = "Resources:\n  A: {Type: AWS::SNS::Topic}\n  B: {Type: AWS::SNS::Topic}\n";
const LOOPS: &str =
    "Transform: AWS::LanguageExtensions\nParameters:\n  Names: {Type: CommaDelimitedList, Default: A}\n";

fn mended(text: &str) -> String {
    let mut settings = settings();
    settings.selection.include.push("I1022".to_owned());
    let check = |document: &Document| check_with(document.text(), &settings);
    let document = Document::parse(text);
    let findings = check(&document);
    mend(document, findings, Safety::Safe, check).document.text().to_owned()
}

fn stays(text: &str) {
    assert_eq!(mended(text), text);
}

fn looped(body: &str) -> String {
    format!(
        "{TOPICS}  Fn::ForEach::Topics:\n    - N\n    - !Ref Names\n    - T${{N}}: {{Type: AWS::SNS::Topic, {body}}}\n"
    )
}

#[test]
fn a_dependency_stays_if_a_copy_may_need_it() {
    stays(&format!("{LOOPS}{}", looped("DependsOn: A, Properties: {DisplayName: !Ref {Ref: N}}")));
    let base = "{Type: AWS::SNS::Topic, DependsOn: A, Properties: {DisplayName: !Ref A}}";
    stays(&format!("{TOPICS}  C: &base {base}\n  D:\n    <<: *base\n    Properties: {{}}\n"));
}

#[test]
fn a_dependency_of_or_on_a_module_stays() {
    stays(&format!(
        "{TOPICS}  M: {{Type: My::Shop::Till::MODULE, DependsOn: A, Properties: {{Topic: !Ref A}}}}\n  \
         C: {{Type: AWS::SNS::Topic, DependsOn: M, Properties: {{DisplayName: !GetAtt M.Queue.Arn}}}}\n"
    ));
}

#[test]
fn what_a_loop_may_use_stays() {
    let conditions = "Conditions:\n  IsA: !Equals [!Ref AWS::Region, a]\n  IsB: !Equals [!Ref AWS::Region, b]\n";
    stays(&format!("{LOOPS}{conditions}{}", looped("Condition: !Sub 'Is${N}'")));
    stays(&format!("{LOOPS}{}", looped("Properties: {DisplayName: !Sub ['&{N}-&{N}', {}]}")));
    stays(&format!("{LOOPS}{}", looped("Properties: {DisplayName: !Sub 'a-&{N}'}")));
}

#[test]
fn under_a_macro_no_fix_is_safe() {
    stays(&format!("Transform: Mine\n{TOPICS}Outputs:\n  Name: {{Value: !Sub '[[name]]'}}\n"));
}

#[test]
fn removals_leave_no_empty_holder() {
    let conditions = "Conditions:\n  IsA: !Equals [!Ref AWS::Region, a]\n  IsB: !Equals [!Ref AWS::Region, b]\n";
    let topic = |waits| {
        format!("  C:\n    Type: AWS::SNS::Topic\n{waits}    Properties: {{DisplayName: !Sub '${{A}}${{B}}'}}\n")
    };
    let text = format!("{conditions}{TOPICS}{}", topic("    DependsOn: [A, B]\n"));
    assert_eq!(mended(&text), format!("{TOPICS}{}", topic("")));
}

#[test]
fn a_join_becomes_a_sub() {
    let output = |value| format!("{TOPICS}Outputs:\n  Name:\n    Value: {value}\n");
    assert_eq!(mended(&output("!Join ['', [a-, !Ref A, '${b}']]")), output("!Sub a-${A}${!b}"));
    stays(&output("!Join ['', ['${', !Ref A, '}']]"));
}
