//! Tests that `Universe::code` returns code that the IR builder accepts, for the JDK's classes and for damaged ones.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rimage_classpath::Roots;
use rimage_testkit::{compile, universe, universe_of, write};
use rimage_universe::{ClassId, Failure, Insn, MethodId, Origin, Phase, Universe};

const SAMPLE: &str = r#"
    import java.lang.invoke.*;
    import java.util.*;
    import java.util.function.*;

    record Sample(long id, String name) implements Comparable<Sample> {
        enum Color { RED, GREEN }
        static final double RATIO = 0.5;
        static VarHandle handle;

        public int compareTo(Sample other) { return Long.compare(id, other.id); }

        static synchronized Object mix(Object value, int[][] grid, double weight, List<String> names) {
            long total = (long) handle.getAndAdd(grid[0], 1, 2);
            for (int[] row : grid) total += row.length > 1 ? row[1]++ : (long) (weight *= RATIO);
            try {
                Function<Integer, Object> describe = n -> n + ":" + names + total(n);
                return switch (value) {
                    case Color color when color == Color.RED -> new byte[2][(int) total];
                    case Sample(long id, String name) -> describe.apply(name.length());
                    default -> new StringBuilder(value == names ? "same" : "other");
                };
            } catch (IllegalStateException | ClassCastException e) {
                return e;
            } finally {
                synchronized (names) { names.removeIf(String::isEmpty); }
            }
        }

        static float total(int n) { switch (n) { case 1: case 2: case 3: return n; case 900: default: return -n; } }
    }"#;

/// Builds and verifies the IR of a class's methods, and of the synthetic methods that they call.
/// Returns the methods that were linked, each with the failures in its code.
fn check_class(universe: &mut Universe, class: ClassId) -> Vec<(MethodId, Vec<MethodId>)> {
    let mut pending = universe[class].methods.clone();
    let mut linked = Vec::new();
    while let Some(method) = pending.pop() {
        let code = universe.code(method, Phase::Run);
        let function = rimage_ir::build(universe, method, &code);
        rimage_ir::verify(&function).unwrap_or_else(|error| panic!("{}: {error}", universe.describe_method(method)));
        let mut throwers = Vec::new();
        for insn in &code.insns {
            match *insn {
                Insn::InvokeStatic(callee) if !universe[universe[callee].owner].methods.contains(&callee) => {
                    pending.push(callee)
                }
                Insn::Fail { thrower, .. } => throwers.push(thrower),
                _ => {}
            }
        }
        linked.push((method, throwers));
    }
    linked
}

#[test]
fn the_class_library_and_the_runtime_link_without_errors() {
    // Only an open image has all of the runtime.
    let mut class_path = universe(&[]).into_class_path();
    class_path.resolve(&Roots { added: vec!["jdk.incubator.vector".into()], ..Roots::default() }).unwrap();
    let mut universe = Universe::with_patches(class_path, Default::default(), true).unwrap();
    for target in universe.substitution_targets() {
        universe.load(&target).unwrap();
    }
    // Each round links the classes that the previous round has loaded.
    let (mut done, mut methods) = (0, 0);
    for _ in 0..4 {
        for class in universe.classes().skip(done) {
            done += 1;
            for (method, throwers) in check_class(&mut universe, class) {
                let expected = [Failure::AbstractMethod, Failure::UnsatisfiedLink, Failure::UnsupportedFeature];
                let is_expected = |thrower| expected.iter().any(|&failure| universe.thrower(failure) == thrower);
                // Some of the classes that the JDK's pregenerated lambda forms name exist only once the JDK generates
                // them.
                let is_pregenerated = universe[class].name.ends_with("$Holder");
                assert!(
                    is_pregenerated || throwers.into_iter().all(is_expected),
                    "{}",
                    universe.describe_method(method)
                );
                methods += 1;
            }
        }
    }
    assert!(methods > 20_000, "{methods}");
    assert_eq!(universe.take_errors().iter().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_damaged_class_is_rejected_or_gives_well_formed_ir() {
    const COPIES: usize = 4000;
    let classes = compile(&[("Sample", SAMPLE)], &["-g:none"]);
    let original = fs::read(classes.join("Sample.class")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut universe = universe_of(&[folder.path(), &classes]);
    let mut random = fastrand::Rng::with_seed(1);
    let (mut rejected, mut ill_typed) = (0, 0);
    for copy in 0..COPIES {
        // A name of the same length lets one universe hold every copy.
        let name = format!("S{copy:05}");
        let mut bytes = original.clone();
        for at in (0..bytes.len()).filter(|&at| original[at..].starts_with(b"Sample") && original[at + 6] != b'$') {
            bytes[at..at + 6].copy_from_slice(name.as_bytes());
        }
        // The second half of the file holds the code.
        for _ in 0..random.usize(1..3) {
            let at = random.usize(if copy % 4 == 0 { 8 } else { bytes.len() / 2 }..bytes.len());
            bytes[at] = if random.bool() { random.u8(..) } else { bytes[at].wrapping_add_signed(random.i8(-2..=2)) };
        }
        write(&folder.path().join(format!("{name}.class")), bytes);
        let checked = catch_unwind(AssertUnwindSafe(|| {
            let (class, before) = (universe.load(&name).ok()?, universe.classes().count());
            check_class(&mut universe, class);
            for lambda in universe.classes().skip(before) {
                if universe[lambda].origin == Origin::Application {
                    check_class(&mut universe, lambda);
                }
            }
            Some(universe.take_warnings().iter().any(|warning| warning.contains("VerifyError")))
        }));
        match checked.unwrap_or_else(|_| panic!("copy {copy} was neither rejected nor compiled")) {
            None => rejected += 1,
            Some(failed) => ill_typed += usize::from(failed),
        }
    }
    let accepted = COPIES - rejected - ill_typed;
    assert!(
        [rejected, ill_typed, accepted].iter().all(|&count| count > COPIES / 20),
        "{rejected} {ill_typed} {accepted}"
    );
}

#[test]
fn lambda_names_do_not_depend_on_the_order_of_linking() {
    let source = "class Two { Runnable a() { return () -> {}; } Runnable b() { return this::a; } \
                  Runnable c() { return () -> {}; } }";
    let [forward, backward] = [["a", "b", "c"], ["c", "b", "a"]].map(|order| {
        let mut universe = universe(&[("Two", source)]);
        let class = universe.load("Two").unwrap();
        order.map(|name| {
            universe.code(universe.declared_method(class, name, "()Ljava/lang/Runnable;").unwrap(), Phase::Run);
            universe.java_name(universe.classes().filter(|&class| universe[class].is_hidden).last().unwrap())
        })
    });
    assert!(forward.iter().eq(backward.iter().rev()));
    assert!(forward[0].starts_with("Two$$Lambda/0x") && forward[0] != forward[2], "{forward:?}");
}

#[test]
fn fields_are_aligned_and_do_not_overlap() {
    let source =
        "class A { byte a; long b; } class B extends A { short c; Object d; boolean e; } class C extends B { char f; }";
    let mut universe = universe(&[("A", source)]);
    let sizes = ["A", "B", "C"].map(|name| universe.load(name).map(|class| universe[class].instance_size).unwrap());
    assert_eq!(sizes, [24, 24, 32]);
    for class in universe.classes() {
        let mut fields: Vec<_> = universe.instance_fields(class).map(|field| &universe[field]).collect();
        fields.sort_by_key(|field| field.offset);
        let mut end = 8;
        for field in fields {
            assert!(field.offset >= end && field.offset % field.ty.storage.size() == 0, "{field:?}");
            end = field.offset + field.ty.storage.size();
            assert!(end <= universe[class].instance_size);
        }
    }
}
