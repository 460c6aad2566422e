//! The compiler names the JDK's classes in one table, and the JDK has all that the compiler names.

use std::path::Path;

use regex_lite::Regex;
use rimage_jdk::well_known::TABLE;
use rimage_jdk::{class, descriptor, member};
use rimage_testkit::{root, universe_of};

/// These hold the rules for the class library, which name their classes themselves.
const RULES: [&str; 2] = ["features/src", "snapshot/src/policy.rs"];
/// The agent and its files serve HotSpot.
const EXEMPT: [&str; 3] = ["jdk/src/well_known.rs", "agent/src", "recording/src"];

/// Each class that a compiler crate's code names, with the file that names it. Comments and unit tests do not count.
fn named_classes() -> Vec<(String, String)> {
    let name = Regex::new(r"[^/]((?:java|javax|jdk|sun|com/sun|org/w3c|org/xml)/(?:[a-z]\w*/)*[A-Z][\w$]*)").unwrap();
    let compiler = root().join("compiler");
    let mut found = Vec::new();
    for path in rimage_jdk::files_under(&compiler).unwrap() {
        let file = path.strip_prefix(&compiler).unwrap();
        if file.iter().nth(1).is_some_and(|folder| folder == "src") && file.extension().is_some_and(|it| it == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.lines().take_while(|line| *line != "#[cfg(test)]");
            for line in code.filter(|line| !line.trim_start().starts_with("//")) {
                found.extend(name.captures_iter(line).map(|it| (file.display().to_string(), it[1].to_owned())));
            }
        }
    }
    found
}

fn is_in(file: &str, paths: &[&str]) -> bool {
    paths.iter().any(|path| Path::new(file).starts_with(path))
}

#[test]
fn no_class_is_named_outside_the_table() {
    let mut strays = named_classes();
    assert!(strays.len() > TABLE.len());
    strays.retain(|(file, _)| !is_in(file, &RULES) && !is_in(file, &EXEMPT));
    assert_eq!(strays, [], "add these to compiler/jdk/src/well_known.rs, and name them with class! or descriptor!");
}

#[test]
fn the_jdk_has_every_row_of_the_table() {
    let mut universe = universe_of(&[]);
    for (name, members) in TABLE {
        let class = universe.load(name).unwrap_or_else(|error| panic!("{name}: {error}"));
        for member in *members {
            assert!(universe[class].methods.iter().any(|&it| *universe[it].name == **member), "{name} lacks {member}");
        }
    }
    for name in rimage_universe::segment_accessors() {
        assert!(universe.load(&name).is_ok(), "the JDK lacks {name}");
    }
}

#[test]
fn the_jdk_has_every_class_that_a_rule_names() {
    let universe = universe_of(&[]);
    let mut missing = named_classes();
    missing.retain(|(file, class)| is_in(file, &RULES) && universe.class_path().class(class).unwrap().is_none());
    // Only the class library for macOS has these.
    missing.retain(|(_, class)| !class.contains("MacOSX"));
    assert_eq!(missing, []);
}

#[test]
fn the_macros_spell_names_as_class_files_do() {
    assert_eq!(class!(Lookup), "java/lang/invoke/MethodHandles$Lookup");
    assert_eq!(descriptor!(fn()), "()V");
    assert_eq!(descriptor!(fn(String, long, [[int]]) -> [Object]), "(Ljava/lang/String;J[[I)[Ljava/lang/Object;");
    assert!(matches!(("java/lang/Class", "getName"), member!(Class.{forName, getName})));
}
