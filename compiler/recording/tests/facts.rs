//! Reading, subtracting and filtering facts, and the conditions that a call tree gives.

use std::fs;

use expect_test::expect;
use rimage_recording::{CallTree, Conditions, Fact, Facts, Filter, Folder, METADATA_FILE, Start, Type, Use};

fn facts(files: &[(&str, &str)]) -> Facts {
    let mut facts = Facts::default();
    files.iter().for_each(|(kind, text)| facts.read(kind, kind, text.as_bytes()).unwrap());
    facts
}

fn filter(json: &str) -> Filter {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, json).unwrap();
    Filter::read(&[file]).unwrap()
}

#[test]
fn every_older_format_becomes_schema_1_2_and_reads_back_the_same() {
    let read = facts(&[
        (
            "reflect-config.json",
            r#"[{"name": "[La.B;"}, {"name": "a.B", "allPublicFields": true, "methods": [{"name": "m"}]}]"#,
        ),
        ("jni-config.json", r#"[{"name": "a.B", "condition": {"typeReachable": "a.C"}, "fields": [{"name": "f"}]}]"#),
        ("proxy-config.json", r#"[["b.Z", "b.A"]]"#),
        ("serialization-config.json", r#"{"types": [{"name": "a.B"}], "lambdaCapturingTypes": [{"name": "a.L"}]}"#),
        (
            "resource-config.json",
            r#"{"resources": {"includes": [{"pattern": "m:\\Qa*\\E"}, {"pattern": ".*"}]}, "bundles": [{"name": "w"}]}"#,
        ),
        (METADATA_FILE, r#"{"foreign": {"downcalls": [{"returnType": "int"}]}}"#),
    ]);
    expect![[r#"
        {
          "reflection": [
            {
              "type": "a.B",
              "allPublicFields": true,
              "serializable": true,
              "methods": [
                {"name": "m"}
              ]
            },
            {
              "condition": {"typeReached": "a.C"},
              "type": "a.B",
              "jniAccessible": true,
              "fields": [
                {"name": "f"}
              ]
            },
            {
              "type": "a.B[]"
            },
            {
              "type": {"proxy": ["b.Z", "b.A"]}
            },
            {
              "type": {"lambda": {"declaringClass": "a.L", "interfaces": ["java.io.Serializable"]}},
              "serializable": true
            }
          ],
          "resources": [
            {"module": "m", "glob": "a*"},
            {"bundle": "w"}
          ],
          "foreign": {
            "downcalls": [
              {"returnType":"int"}
            ]
          }
        }
    "#]]
    .assert_eq(&read.to_json());
    let folder = tempfile::tempdir().unwrap();
    Folder::open(folder.path(), Start::Merge).unwrap().store(&read).unwrap();
    let mut again = Facts::default();
    again.read_folder(folder.path()).unwrap();
    assert_eq!(again, read);
}

#[test]
fn subtraction_keeps_what_the_other_says_only_under_a_condition() {
    let file = |entries: &str| facts(&[("reflect-config.json", entries)]);
    let mut left = file(
        r#"[{"name": "A", "methods": [{"name": "m"}, {"name": "<init>"}]}, {"name": "B"},
        {"name": "C", "condition": {"typeReachable": "T"}}]"#,
    );
    left.subtract(&file(r#"[{"name": "A", "allDeclaredMethods": true}, {"name": "B", "condition": {"typeReachable": "T"}}, {"name": "C"}]"#));
    assert_eq!(left.to_json(), file(r#"[{"name": "A", "methods": [{"name": "<init>"}]}, {"name": "B"}]"#).to_json());
}

#[test]
fn the_last_rule_decides_and_a_class_must_pass_both_lists() {
    let filter = filter(
        r#"{"rules": [{"includeClasses": "a.**"}, {"excludeClasses": "a.b.*"}, {"includeClasses": "a.b.Kept"}],
            "regexRules": [{"includeClasses": ".*"}, {"excludeClasses": ".*Test\\d"}]}"#,
    );
    let classes = ["a.A", "a.b.B", "a.b.c.C", "a.b.Kept", "a.Test1", "a.Test1s", "ab.A"];
    let expected = [Some(true), Some(false), Some(true), Some(true), Some(false), Some(true), None];
    assert_eq!(classes.map(|class| filter.decide(class)), expected);
}

#[test]
fn a_fact_rises_until_all_calls_of_a_method_have_it() {
    let mut tree = CallTree::default();
    for (stack, class) in [
        ("u.Main u.A u.Outer lib.L u.Inner", "OfA"),
        ("u.Main u.B u.Outer u.Inner", "OfB"),
        ("u.Main u.A u.Outer u.Inner", "OfOuter"),
        ("u.Main u.B u.Outer u.Inner", "OfOuter"),
        ("u.Main u.C u.Inner", "OfC"),
        ("u.Inner", "OfThread"),
        ("lib.L", "OfNobody"),
        ("u.Main u.Hidden", "OfMain"),
        ("u.Main", "u.Hidden"),
    ] {
        tree.insert(stack.split(' '), [Fact::Type(Type::Named(class.to_owned()), Use::Query)].into_iter().collect());
    }
    let user_code = filter(r#"{"rules": [{"includeClasses": "u.*"}]}"#);
    let class_names = filter(r#"{"rules": [{"excludeClasses": "u.Hidden"}]}"#);
    let mut expected = Facts::default();
    for class in ["A", "B", "C", "Outer", "Main", "Thread", "Nobody"] {
        let condition = (class != "Nobody").then(|| format!("u.{}", class.replace("Thread", "Inner")));
        expected.insert(Fact::Type(Type::Named(format!("Of{class}")), Use::Query), condition);
    }
    assert_eq!(tree.conditional_facts(&Conditions { user_code, class_names }), expected);
}

#[test]
fn a_merge_passes_over_nulls_and_values_that_it_does_not_use() {
    let loose = r#"[{"name": "a.B", "methods": null, "allPublicFields": "yes", "queriedMethods": 3}]"#;
    assert_eq!(facts(&[("reflect-config.json", loose)]), facts(&[("reflect-config.json", r#"[{"name": "a.B"}]"#)]));
}
