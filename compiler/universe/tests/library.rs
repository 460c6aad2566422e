//! The compiler names the JDK's classes in one table, and the JDK has all that the compiler and `library/` name.

use std::path::Path;

use regex_lite::Regex;
use rimage_classpath::Roots;
use rimage_jdk::well_known::TABLE;
use rimage_jdk::{class, descriptor, member};
use rimage_rules::{Area, Policy};
use rimage_testkit::{root, universe_of};
use rimage_universe::Universe;

/// The table itself, and the agent, which hooks and calls the classes of the JVM that it runs in.
const EXEMPT: [&str; 2] = ["jdk/src/well_known", "agent/src"];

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

#[test]
fn no_class_is_named_outside_the_table() {
    let mut strays = named_classes();
    assert!(strays.len() > TABLE.len());
    strays.retain(|(file, _)| !EXEMPT.iter().any(|path| Path::new(file).starts_with(path)));
    assert_eq!(strays, [], "declare these in library/, or add them to compiler/jdk/src/well_known and use class!");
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

/// The library also covers modules that a program has to ask for.
fn with_all_modules() -> Universe {
    let mut class_path = universe_of(&[]).into_class_path();
    class_path.resolve(&Roots { added: vec!["ALL-SYSTEM".into()], ..Roots::default() }).unwrap();
    Universe::new(class_path).unwrap()
}

#[test]
fn the_jdk_has_the_target_of_every_substitution_and_declaration() {
    let errors: Vec<String> = with_all_modules().check_library().iter().map(ToString::to_string).collect();
    assert_eq!(errors, [""; 0]);
}

/// The first error for an area that declares this.
fn error_for(rules: &str) -> Option<String> {
    let area: &'static Area = Box::leak(toml::from_str(rules).unwrap());
    let mut universe = with_all_modules();
    let error = universe.declare(area.declarations("rules.toml").leak()).err();
    error.or_else(|| universe.check_library().pop()).map(|error| error.to_string())
}

#[test]
fn a_missing_target_is_an_error_that_names_it() {
    for selector in ["java.util.Gone#of", "java.util.HexFormat#gone", "java.util.HexFormat#of(I", "java.gone.*#of"] {
        let error = error_for(&format!("[[rule]]\nreaching = [{selector:?}]\nthen = 'services'")).unwrap();
        assert!(error.starts_with(&format!("rules.toml names {selector}, which JDK 25")), "{error}");
    }
    assert!(error_for("classes.immutable = ['java.util.Gone']").is_some());
    assert_eq!(error_for("classes.immutable = ['?java.util.Gone', 'java.util.HexFormat']"), None);
}

#[test]
fn declarations_resolve_to_the_methods_and_classes_that_they_select() {
    let mut universe = universe_of(&[]);
    let pattern = universe.load("java/util/regex/Pattern").unwrap();
    let rules_of =
        |descriptor| universe.about_method(universe.declared_method(pattern, "compile", descriptor).unwrap());
    assert_eq!(rules_of("(Ljava/lang/String;I)Ljava/util/regex/Pattern;").len(), 1);
    assert_eq!(rules_of("(Ljava/lang/String;)Ljava/util/regex/Pattern;").len(), 0);

    let [nested, other] =
        ["java/util/regex/Pattern$Node", "java/util/regex/Matcher"].map(|it| universe.load(it).unwrap());
    assert_eq!(
        [pattern, nested, other].map(|class| universe.has_policy(class, Policy::Immutable)),
        [true, true, false]
    );
}

#[test]
fn the_macros_spell_names_as_class_files_do() {
    assert_eq!(class!(Lookup), "java/lang/invoke/MethodHandles$Lookup");
    assert_eq!(descriptor!(fn()), "()V");
    assert_eq!(descriptor!(fn(String, long, [[int]]) -> [Object]), "(Ljava/lang/String;J[[I)[Ljava/lang/Object;");
    assert!(matches!(("java/lang/System", "load"), member!(System.{load, loadLibrary})));
}
