//! Tests the builder on a small method and on real classes of the JDK.

use expect_test::expect;
use rimage_ir::{build, display, parse, tidy, verify};
use rimage_universe::Phase;

#[test]
fn checks_are_explicit_and_lead_to_the_handler() {
    let source =
        "class A { static int f(int[] a, int i) { try { return a[i]; } catch (RuntimeException e) { return i; } } }";
    let mut universe = rimage_testkit::universe(&[("A", source)]);
    let class = universe.load("A").unwrap();
    let method = universe.declared_method(class, "f", "([II)I").unwrap();
    let code = universe.code(method, Phase::Run);
    expect![[r#"
        function A.f([II)I
        b0(v0: ref, v1: int):
            check.non_null v0
            try b1, b4
        b1:
            v3: int = array_length v0
            check.bounds v1, v3
            try b2, b3
        b2:
            v5: int = array_load.int v0, v1
            return v5
        b3:
            v6: ref = caught
            jump b5, v6
        b4:
            v7: ref = caught
            jump b5, v7
        b5(v8: ref):
            v9: int = instance_of[java/lang/RuntimeException] v8
            if v9, b6, b7
        b6:
            return v1
        b7:
            throw v8
    "#]]
    .assert_eq(&display(&build(&universe, method, &code), &universe));
}

#[test]
fn library_methods_are_valid_and_survive_printing() {
    let mut universe = rimage_testkit::universe(&[]);
    for name in ["java/util/concurrent/ConcurrentHashMap", "java/math/BigDecimal", "java/io/ObjectInputStream"] {
        let class = universe.load(name).unwrap();
        for method in universe[class].methods.clone() {
            let code = universe.code(method, Phase::Run);
            let function = build(&universe, method, &code);
            let text = display(&function, &universe);
            assert_eq!(verify(&function), Ok(()), "{text}");
            // A synthetic method is in no class's method list, so the parser cannot resolve its name.
            if let Ok(mut parsed) = parse(&text, &mut universe) {
                assert_eq!(verify(&parsed), Ok(()), "{text}");
                tidy(&mut parsed, &universe);
                assert_eq!(parsed.size(), function.size(), "{text}");
            } else {
                assert!(text.contains('$') || text.contains("Synthetic"), "{text}");
            }
        }
    }
}
