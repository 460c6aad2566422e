//! What the class library takes from the run, and what it keeps out of an image.

use std::fs;

use qemu_tests::{Image, compile, run};

fn build(source: &str, options: &[&str]) -> Image {
    Image::of_class(&compile(&[("Main", source)], &[]), "Main", options)
}

#[test]
fn initializers_see_the_run_and_not_the_build() {
    let source = r#"
        import java.util.*;
        import java.util.concurrent.ThreadLocalRandom;

        class Main {
            static final String SURROUNDINGS = System.getenv("PLACE") + " " + System.getProperty("mode") + " "
                + System.getProperty("built") + " " + new java.io.File("").getAbsoluteFile().getName();
            static final List<Object> SEEDED = List.of(new Random().nextLong(), Math.random(), UUID.randomUUID(),
                ThreadLocalRandom.current().nextLong(), new SplittableRandom().nextLong());

            public static void main(String[] args) {
                System.out.println(SURROUNDINGS + " " + args[0]);
                SEEDED.forEach(System.out::println);
            }
        }"#;
    let image = build(source, &["-Ob", "-Dmode=build", "-Dbuilt=in"]);
    let [first, second] = ["première", "second one"].map(|name| {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join(name);
        fs::create_dir(&folder).unwrap();
        let outcome =
            run(image.command().current_dir(folder).env("PLACE", name).args([&format!("-Dmode={name}"), name]));
        let lines: Vec<_> = outcome.succeeded().text().lines().map(str::to_owned).collect();
        assert_eq!(lines[0], format!("{name} {name} in {name} {name}"));
        lines
    });
    assert_eq!(first.len(), 6);
    assert!(first.iter().zip(&second).all(|(one, other)| one != other), "{first:?} {second:?}");
}

#[test]
fn a_property_that_the_image_has_built_in_cannot_be_contradicted() {
    let source = r#"class Main { public static void main(String[] args) { System.out.println("a"); } }"#;
    let image = build(source, &["-Dline.separator=;"]);
    assert_eq!(run(image.command().arg("-Dline.separator=;")).succeeded().text(), "a;");
    let refused = run(image.command().arg("-Dline.separator=x"));
    assert_eq!((refused.status.code(), refused.text()), (Some(1), ""));
    assert!(refused.stderr.contains("pass -Dline.separator=x to rimage build"), "{}", refused.stderr);
}

#[test]
fn standard_input_can_be_read_to_its_end() {
    let source = r#"
        class Main {
            public static void main(String[] args) {
                var in = new java.util.Scanner(System.in);
                long sum = 0;
                while (in.hasNextInt()) sum += in.nextInt();
                System.out.println(sum + in.next() + in.hasNext());
            }
        }"#;
    let image = build(source, &["-Ob"]);
    let input = tempfile::NamedTempFile::new().unwrap();
    fs::write(&input, "12\r\n".repeat(10_000) + "é\n").unwrap();
    let output = image.command().stdin(input.reopen().unwrap()).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "120000éfalse\n", "{output:?}");
}

#[test]
fn an_unsupported_feature_fails_by_name_when_it_is_used() {
    let source = r#"
        class Main {
            public static void main(String[] args) {
                if (args.length > 0) new ClassLoader() {};
            }
        }"#;
    let image = build(source, &["-Ob"]);
    run(&mut image.command()).succeeded();
    let failed = run(image.command().arg("load"));
    assert_eq!(failed.status.code(), Some(1));
    assert!(failed.stderr.contains("Making a class loader is not supported by rimage"), "{}", failed.stderr);
}

/// One stray edge ties each of these to megabytes of the JDK.
#[test]
fn text_operations_stay_small() {
    for (statement, limit) in [
        ("System.out.println(args[0].toLowerCase())", 600_000),
        (r#"System.out.printf("%d %s %.2f", args.length, args[0], 0.5)"#, 900_000),
        ("System.out.println(args[0].matches(args[1]))", 1_500_000),
    ] {
        let image = build(&format!("class Main {{ public static void main(String[] args) {{ {statement}; }} }}"), &[]);
        assert!(image.bytes().len() <= limit, "{statement}: {}", image.log);
    }
}
