//! Tests what the analysis keeps and what it rules out, as `rimage why` reports it.

use std::sync::LazyLock;

use rimage_analysis::Analysis;
use rimage_snapshot::{BootOptions, Snapshot};
use rimage_universe::Universe;

const PROGRAM: &str = r#"
public class Main {
    interface Animal { void speak(); }
    static class Dog implements Animal { public void speak() { System.out.println("woof"); } }
    static class Cat implements Animal { public void speak() { System.out.println("meow"); } }
    static class Owl implements Animal { public void speak() { System.out.println("hoot"); } }
    static class Fox implements Animal { public void speak() { System.out.println("yip"); } }
    static class Unread {}
    static class Holder { Animal read = new Fox(); Object unread = new Unread(); }

    static final Holder[] HOLDERS = {new Holder()};
    static boolean neverSet;
    static Object kept;

    static void behindField() { System.out.println("field"); }
    static void behindArgument() { System.out.println("argument"); }
    static void afterThrow() { System.out.println("after"); }
    static void inHandler() { System.out.println("handler"); }
    static int fail() { throw new IllegalStateException(); }

    static void choose(int mode, int count) {
        for (int i = 0; i < count; i++) System.out.println(i * 31 + count * 7 - (i ^ count));
        if (mode == 2) behindArgument();
    }

    public static void main(String[] args) {
        Animal animal = new Dog();
        kept = new Cat();
        animal.speak();
        HOLDERS[args.length].read.speak();
        if (neverSet) behindField();
        if (kept instanceof Owl owl) owl.speak();
        choose(1, args.length);
        try {
            fail();
            afterThrow();
        } catch (IllegalStateException e) {
            inHandler();
        }
    }
}
"#;

static ANALYZED: LazyLock<(Universe, Analysis)> = LazyLock::new(|| {
    let mut universe = rimage_testkit::universe(&[("Main", PROGRAM)]);
    universe.set_main_class("Main").unwrap();
    let mut snapshot = Snapshot::boot(&mut universe, &BootOptions::default()).unwrap();
    let analysis = rimage_analysis::analyze(&mut universe, &mut snapshot, None).unwrap();
    (universe, analysis)
});

fn why(query: &str) -> Option<String> {
    ANALYZED.1.reasons.explain(&ANALYZED.0, query).map(|lines| lines.join("\n"))
}

#[test]
fn a_call_reaches_only_the_classes_that_flow_to_it() {
    assert!(why("Main$Dog.speak").is_some());
    assert!(why("Main$Cat").is_some());
    assert_eq!(why("Main$Cat.speak"), None);
    assert_eq!(why("Main$Owl"), None);
}

#[test]
fn constants_prune_branches() {
    assert_eq!(why("Main.behindField"), None);
    assert_eq!(why("Main.behindArgument"), None);
}

#[test]
fn a_call_that_never_returns_leads_only_to_its_handler() {
    assert_eq!(why("Main.afterThrow"), None);
    assert!(why("Main.inHandler").is_some());
}

#[test]
fn the_snapshot_is_scanned_through_fields_that_are_read() {
    let path = why("Main$Fox.speak").unwrap();
    assert!(path.contains("Main$Holder.read") && path.contains("Main.java:30"), "{path}");
    assert_eq!(why("Main$Unread"), None);
}

#[test]
fn printing_does_not_reach_the_formatter() {
    assert_eq!(why("java.util.Formatter"), None);
}

#[test]
fn every_body_is_valid() {
    let (universe, analysis) = &*ANALYZED;
    for function in analysis.program.functions.values() {
        assert_eq!(rimage_ir::verify(function), Ok(()), "{}", rimage_ir::display(function, universe));
    }
}
