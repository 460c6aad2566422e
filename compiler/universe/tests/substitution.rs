//! Tests the rules for `@TargetClass` classes, on an application class.

use std::sync::Arc;

use rimage_classpath::RuntimeClasses;
use rimage_testkit::{compile, copy_folder, jdk, runtime};
use rimage_universe::{ClassPath, Insn, Literal, Mark, Phase, Universe};

const VICTIM: &str = "package app; public class Victim {
    private int count;
    private static int hidden() { return 1; }
    int both() { return 1; }
    int late() { return 1; }
    native int missing();
}";

/// Loads `app.Victim` with a substitution of the given members, and returns the universe or its errors.
fn substitute(target: &str, members: &str) -> Result<Universe, String> {
    let source = format!(
        "import com.oracle.svm.core.annotate.*; import rimage.rt.annotate.*;
         @TargetClass(className = \"{target}\") final class Target_Victim {{ {members} }}"
    );
    let classes = tempfile::tempdir().unwrap();
    copy_folder(runtime(), classes.path());
    copy_folder(&compile(&[("Target_Victim", &source)], &["-cp", runtime().to_str().unwrap()]), classes.path());
    let mut class_path = ClassPath::new(jdk().clone(), RuntimeClasses::read(classes.path()).unwrap()).unwrap();
    class_path.add(&compile(&[("app/Victim", VICTIM)], &[])).unwrap();
    let mut universe = Universe::new(class_path).map_err(|error| error.to_string())?;
    universe.load("app/Victim").unwrap();
    let errors: String = universe.take_errors().iter().map(ToString::to_string).collect();
    if errors.is_empty() { Ok(universe) } else { Err(errors) }
}

#[test]
fn a_target_takes_over_the_members_of_its_substitution() {
    let members = r#"
        @Alias @Stable @TargetElement(name = "count") int renamed;
        @Inject Target_Victim next;
        @Alias static native int hidden();
        @Substitute int both() { return next.renamed + hidden(); }
        @Substitute @RunTimeOnly int late() { return 2; }
        @Substitute @BuildTimeOnly int missing() { return 3; }
        @Substitute @Optional void gone() {}"#;
    let mut universe = substitute("app.Victim", members).unwrap();
    let victim = universe.load("app/Victim").unwrap();
    let [count, next] = ["count", "next"].map(|name| universe.declared_field(victim, name).unwrap());
    let [both, late, missing, hidden] =
        ["both", "late", "missing", "hidden"].map(|name| universe.declared_method(victim, name, "()I").unwrap());

    assert!(universe.load("Target_Victim").is_err());
    assert!(universe[count].marks.has(Mark::Stable));
    assert_eq!((&*universe[next].ty.name, universe[victim].instance_size), ("app/Victim", 16));
    let code = universe.code(both, Phase::Run);
    assert_eq!(code.insns[1..4], [Insn::GetField(next), Insn::GetField(count), Insn::InvokeStatic(hidden)]);
    assert!(Arc::ptr_eq(&code, &universe.code(both, Phase::Build)));
    let results = [Phase::Build, Phase::Run].map(|phase| universe.code(late, phase).insns[0].clone());
    assert_eq!(results, [1, 2].map(|value| Insn::Const(Literal::Int(value))));
    assert_eq!([Phase::Build, Phase::Run].map(|phase| universe.lacks_body(missing, phase)), [false, true]);
}

#[test]
fn a_substitution_that_does_not_fit_is_an_error() {
    let cases = [
        ("app.Absent", "", "there is no class app/Absent"),
        ("app.Victim", "@Substitute long both() { return 0; }", "has no instance member both ()J"),
        ("app.Victim", "@Alias static int count;", "has no static member count I"),
        ("app.Victim", "@Inject int count;", "already has a field count"),
        ("app.Victim", "int stray;", "its field stray needs"),
        ("app.Victim", "int both() { return 0; }", "its method both needs"),
        ("app.Victim", "@Inject static Object cache = new Object();", "static initializer"),
        (
            "app.Victim",
            "@Substitute int both() { return 0; } \
             @Substitute @TargetElement(name = \"both\") int again() { return 0; }",
            "substituted twice",
        ),
    ];
    for (target, members, message) in cases {
        let error = substitute(target, members).err().unwrap_or_default();
        assert!(error.contains("Target_Victim") && error.contains(message), "{members}: {error}");
    }
}
