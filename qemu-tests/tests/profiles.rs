//! Profile-guided optimization: a profile may change the code, and never what it does.

use std::fs;

use qemu_tests::{Image, compile, hotspot, rimage, run};

/// Without arguments it meets only squares, and never throws.
const SHAPES: &str = r#"
public class Shapes {
    interface Shape { int area(); }
    record Square(int side) implements Shape { public int area() { return side * side; } }
    record Strip(int length) implements Shape { public int area() { return 1000 / length; } }
    record Dot() implements Shape { public int area() { return 1; } }
    record Gap() implements Shape { public int area() { return 0; } }

    static Shape shape(int number, int kinds) {
        return switch (number % kinds) { case 0 -> new Square(number); case 1 -> new Strip(number % 7); case 2 -> new Dot(); default -> new Gap(); };
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) {
            try { sum += shape(i, 1 + args.length).area(); } catch (ArithmeticException failure) { sum -= 1; }
        }
        System.out.println(sum);
        if (args.length == 1) System.exit(3);
    }
}"#;

#[test]
fn a_profile_counts_what_ran_and_cannot_change_results() {
    let classes = compile(&[("Shapes", SHAPES)], &[]);
    let counting = Image::of_class(&classes, "Shapes", &["--pgo-instrument", "--verify"]);
    let [first, second] = ["default.iprof", "second run"].map(|name| counting.path().with_file_name(name));
    run(&mut counting.command()).succeeded();
    assert_eq!(run(counting.command().args(["-XX:ProfilesDumpFile=second run", "exit"])).status.code(), Some(3));
    let text = fs::read_to_string(&first).unwrap();
    assert!(text.contains("\ncall\tShapes$Square\t100000\n"), "{text}");
    assert!(fs::read_to_string(&second).unwrap().contains("\ncall\tShapes$Square\t50000\tShapes$Strip\t50000\n"));
    let refusal = run(counting.command().arg("-XX:ProfilesDumpFile=no/folder")).succeeded().stderr;
    assert_eq!(refusal, "error: cannot write no/folder: No such file or directory\n");

    // A profile that contradicts the program is as harmless as one of another version of it.
    let wrong = counting.path().with_file_name("wrong");
    fs::write(&wrong, text.replace("\t0\t", "\t99999999\t").replace("\t1\t", "\t0\t").replace("$Square\t", "$Dot\t"))
        .unwrap();
    let changed =
        compile(&[("Shapes", &SHAPES.replace("long sum = 0;", "long sum = 0; if (args.length > 2) sum = 5;"))], &[]);
    for (classes, profile) in [(&classes, &first), (&classes, &wrong), (&changed, &first)] {
        let image = Image::of_class(classes, "Shapes", &[&format!("--pgo={}", profile.display()), "--verify"]);
        for arguments in [&[][..], &["a", "b", "c"]] {
            let expected = run(hotspot().arg("-cp").arg(classes).arg("Shapes").args(arguments));
            run(image.command().args(arguments)).assert_same_as(&expected);
        }
    }

    fs::write(&wrong, &text[..text.len() - "end\n".len()]).unwrap();
    let mut build = rimage("build");
    build.arg("-cp").arg(&classes).arg("Shapes").arg(format!("--pgo={},{}", second.display(), wrong.display()));
    let error = run(build.arg("-o").arg(counting.path())).stderr;
    assert!(
        error.starts_with(&format!("error: cannot use the profile {}: it is cut short\n  fix: ", wrong.display())),
        "{error}"
    );
}

#[test]
fn a_long_loop_keeps_its_vectors_with_a_profile() {
    let source = "class Rows {
        static void add(int[] to, int[] from) { for (int i = 0; i < 200; i++) to[i] += from[i]; }
        public static void main(String[] args) {
            int[][] rows = new int[100][200 + args.length];
            for (int i = 1; i < 1000; i++) add(rows[i % 100], rows[i % 7]);
        }
    }";
    let classes = compile(&[("Rows", source)], &[]);
    let counting = Image::of_class(&classes, "Rows", &["--pgo-instrument"]);
    run(&mut counting.command()).succeeded();
    let profile = format!("--pgo={}", counting.path().with_file_name("default.iprof").display());
    let mut build = rimage("build");
    build.arg("-cp").arg(&classes).args(["Rows", &profile, "--dump-ir", "Rows.add", "-o"]).arg(counting.path());
    let dump = run(build.args(["--disable-pass", "inline"])).succeeded();
    assert!(dump.text().contains("vector.arith.add.int"), "{}", dump.text());
}

/// Profiles that users have stored keep working.
#[test]
fn a_profile_of_the_first_format_opens() {
    let (classes, folder) = (compile(&[("Shapes", SHAPES)], &[]), tempfile::tempdir().unwrap());
    let text = "rimage-profile\t1\nmethod\tShapes.gone()V\t1f\t3\t0\ncall\tShapes$Dot\t2\nend\n";
    fs::write(folder.path().join("default.iprof"), text).unwrap();
    run(rimage("build").arg("-cp").arg(&classes).args(["Shapes", "-Ob", "--pgo"]).current_dir(&folder)).succeeded();
}
