use rimage_metadata::{Condition, Entry, Metadata, Pattern, TypeEntry, TypeName};

fn read(kind: &str, text: &str) -> Metadata {
    let mut metadata = Metadata::default();
    metadata.read(kind, "x.jar!/file", text.as_bytes()).unwrap();
    metadata
}

fn error(kind: &str, text: &str) -> String {
    Metadata::default().read(kind, "x.jar!/file", text.as_bytes()).unwrap_err().to_string()
}

fn types(metadata: &Metadata) -> Vec<&TypeEntry> {
    metadata
        .entries
        .iter()
        .filter_map(|entry| if let Entry::Type(entry) = &entry.1 { Some(&**entry) } else { None })
        .collect()
}

#[test]
fn a_name_opens_only_what_it_lists_and_a_type_opens_all_queries() {
    let old = read(
        "reflect-config.json",
        r#"[{"name": "a.B", "queryAllPublicMethods": true, "condition": {"typeReachable": "c.D"}}]"#,
    );
    assert_eq!(old.entries[0].0, Condition::Reachable("c/D".into()));
    assert!(types(&old)[0].queried.all_methods.public && !types(&old)[0].queried.all_fields.declared);

    let new = read(
        "reachability-metadata.json",
        "\u{feff}{\"reflection\": [\r\n{\"type\": \"a.B[]\", \"methods\": [{\"name\": \"f\", \"parameterTypes\": [\"long[][]\", \"int\"]}]},
         {\"type\": {\"proxy\": [\"a.I\", \"a.J\"]}, \"condition\": {\"typeReached\": \"c.D\"}, \"reason\": \"why\"}]}",
    );
    assert_eq!(new.warnings, [""; 0]);
    assert_eq!(types(&new)[0].name, TypeName::Class("[La/B;".into()));
    assert!(types(&new)[0].queried.all_fields.declared && !types(&new)[0].accessed.all_fields.declared);
    assert_eq!(types(&new)[0].accessed.methods[0].parameters, Some(vec!["[[J".into(), "int".into()]));
    assert_eq!(types(&new)[1].name, TypeName::Proxy(vec!["a/I".into(), "a/J".into()]));
    assert_eq!(new.entries[1].0, Condition::Reached("c/D".into()));
}

#[test]
fn every_shape_of_the_older_files_is_read() {
    for (kind, text, count) in [
        (
            "resource-config.json",
            r#"{"resources": [{"pattern": "a.*"}], "bundles": [{"name": "m", "locales": ["de"]}]}"#,
            2,
        ),
        (
            "resource-config.json",
            r#"{"resources": {"includes": [{"pattern": "java.base:\\Qa\\E"}], "excludes": []}}"#,
            1,
        ),
        ("proxy-config.json", r#"[["a.I"], {"interfaces": ["a.J"]}]"#, 2),
        ("serialization-config.json", r#"[{"name": "a.B"}]"#, 1),
        ("serialization-config.json", r#"{"types": [{"name": "a.B"}], "lambdaCapturingTypes": [{"name": "a.C"}]}"#, 2),
        ("predefined-classes-config.json", r#"[{"type": "agent-extracted", "classes": []}]"#, 0),
    ] {
        let metadata = read(kind, text);
        assert_eq!((metadata.entries.len(), metadata.warnings), (count, vec![]), "{text}");
    }
}

#[test]
fn faults_have_a_place() {
    assert!(
        error("reflect-config.json", "[\n  {\"name\": \"a.B\",}\n]").starts_with("x.jar!/file:2:18: trailing comma")
    );
    assert!(
        error("reflect-config.json", "[\n{\"name\": \"a.B\", \"methods\": 3}]")
            .starts_with("x.jar!/file:2:28: invalid type")
    );
    assert!(error("reachability-metadata.json", "{\"reflection\": [\n\n{}]}").starts_with("x.jar!/file:3:"));
    assert!(error("reachability-metadata.json", r#"{"resources": [{"glob": "a**"}]}"#).contains("whole level"));
}

#[test]
fn what_is_ignored_is_named() {
    assert!(
        read("reflect-config.json", r#"[{"name": "a.B", "allMethods": true}]"#).warnings[0].contains("0.allMethods")
    );
    let predefined = read("predefined-classes-config.json", r#"[{"classes": [{"hash": "0"}]}]"#);
    assert!(predefined.warnings[0].contains("predefined classes"));
}

#[test]
fn patterns() {
    let glob = |glob: &str, name: &str| Pattern::glob(glob).unwrap().matches(name);
    assert!(glob("a/*.txt", "a/b.txt") && !glob("a/*.txt", "a/b/c.txt") && !glob("a/*.txt", "a/b_txt"));
    assert!(glob("**/*.txt", "b.txt") && glob("a/**", "a/b/c") && glob("a/**/c", "a/b/b/c") && glob(r"a\*", "a*"));
    let regex = |regex: &str, name: &str| Pattern::java_regex(regex).unwrap().matches(name);
    assert!(regex(r"\Qa.b\E.*", "a.bc") && !regex(r"\Qa.b\E.*", "axb") && !regex("b", "abc") && regex("(?!x).*", "a"));
}

#[test]
fn the_last_of_equal_keys_wins() {
    let metadata = read("reflect-config.json", r#"[{"name": "a.First", "odd": 1, "name": "a.Last"}]"#);
    assert_eq!((&types(&metadata)[0].name, metadata.warnings.len()), (&TypeName::Class("a/Last".into()), 1));
    let fault = error("reflect-config.json", r#"[{"name": "a.B", "name": "a.B"}, {"name": 1}]"#);
    assert!(fault.starts_with("x.jar!/file: invalid type"), "{fault}");
}

#[test]
fn a_quoted_pattern_is_a_glob_if_it_can_be() {
    let matches = |pattern, name| Pattern::included(pattern).unwrap().matches(name);
    assert!(matches(r"\Q/a/**/*.txt\E", "a/b/c.txt") && !matches(r"\Qa/*.txt\E", "a/b/c.txt"));
    assert!(matches(r"\Qa**b\E", "a**b") && !matches(r"\Qa**b\E", "axb"));
}
