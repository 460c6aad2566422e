//! Calls between Java and C: `java.lang.foreign`, JNI and shared libraries. The build machine is x86-64 Linux.
//!
//! What needs an emulator or Maven runs only with `--include-ignored`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Arguments, Trial};
use qemu_tests::{Image, compile, compile_fixture, hotspot, jars, jdk, own_path, rimage, run};
use rimage_target::{Isa, Target};

const X86: &str = "x86_64-unknown-linux-gnu";
const ARM: &str = "aarch64-unknown-linux-gnu";
const STRESS: &str = "-XX:GCStress=200";

/// Its name, its target, and whether the quick run includes it.
type Test = (&'static str, &'static str, bool, fn(&Target));

fn main() {
    let tests: [Test; 19] = [
        ("structs_follow_the_c_compiler", "x86_64-unknown-linux-none", true, structs_follow_the_c_compiler),
        ("structs_follow_the_c_compiler", ARM, false, structs_follow_the_c_compiler),
        ("only_reached_structs_need_a_c_compiler", X86, true, only_reached_structs_need_a_c_compiler),
        ("an_image_opens_a_shared_library", X86, false, an_image_opens_a_shared_library),
        ("an_image_opens_a_shared_library", "aarch64-apple-darwin", false, an_image_opens_a_shared_library),
        ("foreign_calls_match_hotspot", X86, true, foreign_calls_match_hotspot),
        ("foreign_calls_match_hotspot", ARM, false, foreign_calls_match_hotspot),
        ("libsystem_can_be_called", "aarch64-apple-darwin", false, libsystem_can_be_called),
        ("linked_objects_can_be_called", "x86_64-unknown-linux-none", false, linked_objects_can_be_called),
        ("linked_objects_can_be_called", "aarch64-unknown-none", false, linked_objects_can_be_called),
        ("jni_matches_hotspot", X86, true, jni_matches_hotspot),
        ("jni_matches_hotspot", ARM, false, jni_matches_hotspot),
        ("a_library_in_a_jar_needs_no_metadata", X86, true, a_library_in_a_jar_needs_no_metadata),
        ("jni_follows_apples_convention", "aarch64-apple-darwin", false, jni_follows_apples_convention),
        ("sqlite_runs_unmodified", X86, false, sqlite_runs_unmodified),
        ("a_shared_library_serves_c_and_python", X86, true, a_shared_library_serves_c_and_python),
        ("a_shared_library_serves_c_and_python", ARM, false, a_shared_library_serves_c_and_python),
        (
            "a_static_image_names_the_target_to_use",
            "x86_64-unknown-linux-none",
            true,
            a_static_image_names_the_target_to_use,
        ),
        ("misuses_are_refused_by_name", X86, true, misuses_are_refused_by_name),
    ];
    let trials = tests.map(|(name, target, is_quick, test)| {
        let trial = Trial::test(format!("{name}/{target}"), move || {
            test(&Target::find(target).unwrap());
            Ok(())
        });
        trial.with_ignored_flag(!is_quick)
    });
    let applies = cfg!(all(target_os = "linux", target_arch = "x86_64"));
    libtest_mimic::run(&Arguments::from_args(), if applies { trials.into() } else { Vec::new() }).exit();
}

fn fixture(name: &str) -> PathBuf {
    own_path("fixtures/native").join(name)
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// Compiles a C fixture to `folder/ISA/output`.
fn cc(isa: Isa, source: &str, folder: &Path, output: &str, options: &[&str]) -> PathBuf {
    let (output, include) = (folder.join(isa.name()).join(output), jdk().home().join("include"));
    fs::create_dir_all(output.parent().unwrap()).unwrap();
    let mut compiler = Command::new(if isa == Isa::X86_64 { "cc" } else { "aarch64-linux-gnu-gcc" });
    compiler.args(["-O1", "-fPIC", "-fno-stack-protector", "-I", text(&include), "-I", text(&include.join("linux"))]);
    run(compiler.arg(fixture(source)).args(options).arg("-o").arg(&output)).succeeded();
    output
}

fn foreign_on_hotspot(parts: &[&str]) -> qemu_tests::Outcome {
    run(hotspot().arg("-cp").arg(compile_fixture("native/foreign", &[])).arg("Foreign").args(parts))
}

fn check_foreign(target: &Target, options: &[&str], parts: &[&str], expected: &qemu_tests::Outcome) {
    let options = [&["-Ob", "--target", &target.name], options].concat();
    let image = Image::of_class(&compile_fixture("native/foreign", &[]), "Foreign", &options);
    for stress in [&[][..], &[STRESS]] {
        run(image.command().args(stress).args(parts)).assert_same_as(expected);
    }
}

fn foreign_calls_match_hotspot(target: &Target) {
    let folder = tempfile::tempdir().unwrap();
    let [theirs, ours] =
        [Isa::X86_64, target.isa].map(|isa| cc(isa, "shapes.c", folder.path(), "libshapes.so", &["-shared"]));
    let expected = foreign_on_hotspot(&["standard", text(&theirs), "threads"]);
    check_foreign(target, &[], &["standard", text(&ours), "threads"], &expected);
}

fn libsystem_can_be_called(target: &Target) {
    check_foreign(target, &[], &["standard"], &foreign_on_hotspot(&["standard"]));
}

fn linked_objects_can_be_called(target: &Target) {
    let folder = tempfile::tempdir().unwrap();
    let expected =
        foreign_on_hotspot(&[text(&cc(Isa::X86_64, "shapes.c", folder.path(), "libshapes.so", &["-shared"]))]);
    let object = cc(target.isa, "shapes.c", folder.path(), "shapes.o", &["-c"]);
    check_foreign(target, &["--link", text(&object)], &["linked"], &expected);
}

fn jni_matches_hotspot(target: &Target) {
    let (folder, classes) = (tempfile::tempdir().unwrap(), compile_fixture("native/jni", &[]));
    let [theirs, ours] = [Isa::X86_64, target.isa].map(|isa| {
        let library = cc(isa, "natives.c", folder.path(), "libnatives.so", &["-shared"]);
        format!("-Djava.library.path={}", text(library.parent().unwrap()))
    });
    let expected = run(hotspot().args([&theirs, "-cp", text(&classes), "Natives"]));
    let metadata = format!("-H:ConfigurationFileDirectories={}", text(&fixture("jni-metadata")));
    let image = Image::of_class(&classes, "Natives", &["-Ob", "--target", &target.name, &metadata]);
    assert!(!image.log.contains("warning"), "{}", image.log);
    for stress in [&[][..], &[STRESS, "-Xss256k"]] {
        run(image.command().args(stress).arg(&ours)).assert_same_as(&expected);
    }
}

/// Rust's is the only compiler at hand for that convention. The library is linked in, since the loader opens none.
fn jni_follows_apples_convention(target: &Target) {
    let folder = tempfile::tempdir().unwrap();
    let object = folder.path().join("packed.o");
    let mut rustc = Command::new("rustc");
    rustc.args([
        "--edition=2024",
        "--crate-type=lib",
        "--emit=obj",
        "-O",
        "-Cpanic=abort",
        "--target",
        &target.rust_target,
    ]);
    run(rustc.arg(fixture("packed.rs")).arg("-o").arg(&object)).succeeded();
    let source = r#"
        class Packed {
            static native String relay(int a, int b, int c, int d, int e, int f, byte g, short h, byte i, int j, float k);
            static String show(byte g, short h, byte i, int j, float k) { System.gc(); return g + " " + h + " " + i + " " + j + " " + k; }
            public static void main(String[] args) throws Exception {
                Packed.class.getDeclaredMethod("show", byte.class, short.class, byte.class, int.class, float.class).getName();
                System.loadLibrary("packed");
                System.out.println(relay(1, 2, 3, 4, 5, 6, (byte) -7, (short) -8, (byte) 9, 10, 1.5f));
            }
        }"#;
    let options = ["-Ob", "--target", &target.name, "--link", text(&object)];
    let image = Image::of_class(&compile(&[("Packed", source)], &[]), "Packed", &options);
    assert_eq!(run(&mut image.command()).succeeded().text(), "-7 -8 9 31 1.5\n");
}

fn sqlite_runs_unmodified(target: &Target) {
    let (folder, jars) = (tempfile::tempdir().unwrap(), jars::class_path(jars::SQLITE));
    let class_path = format!("{}:{jars}", text(&compile_fixture("native/sqlite", &["-cp", &jars])));
    let expected = run(hotspot().args(["-cp", &class_path, "Database"]).arg(folder.path().join("hotspot.db")));
    let image = Image::build(["-Ob", "--target", &target.name, "-cp", &class_path, "Database"]);
    run(image.command().arg("plain.db")).assert_same_as(&expected);
    run(image.command().args([STRESS, "stressed.db"])).assert_same_as(&expected);
}

fn a_shared_library_serves_c_and_python(target: &Target) {
    let temporary = tempfile::tempdir().unwrap();
    let (folder, library) = (text(temporary.path()), temporary.path().join("libcalculator.so"));
    let mut build = rimage("build");
    build.args(["--shared", "-Ob", "--target", &target.name]).arg(fixture("library/Calculator.java"));
    run(build.arg("-o").arg(library.with_extension(""))).succeeded();
    let host = cc(target.isa, "host.c", folder.as_ref(), "host", &["-Wall", "-Werror", "-I", folder, text(&library)]);
    let mut words = target.runner.iter().map(String::as_str).filter(|_| !target.runs_natively()).chain([text(&host)]);
    let outcome = run(Command::new(words.next().unwrap()).args(words));
    assert_eq!(outcome.text(), "80400 hello world 6 true 15.0 5\ninterrupted\ntorn down: 0\n", "{}", outcome.stderr);
    assert_eq!(outcome.status.code(), Some(134));
    assert!(
        ["only one isolate", "no isolate running"].iter().all(|it| outcome.stderr.contains(it)),
        "{}",
        outcome.stderr
    );
    if target.runs_natively() {
        assert_eq!(run(Command::new("python3").arg(fixture("host.py")).arg(&library)).succeeded().text(), "80400\n");
    }
}

fn structs_follow_the_c_compiler(target: &Target) {
    let folder = tempfile::tempdir().unwrap();
    let object = cc(target.isa, "points.c", folder.path(), "points.o", &["-c"]);
    let headers = format!("-J-Dheaders={}", text(&fixture("structs")));
    let source = fixture("structs/Points.java");
    let image = Image::with_defaults([text(&source), "--target", &target.name, "--link", text(&object), &headers]);
    let expected = "-1 200 7.5 NORTH\n-2 201 8.5 SOUTH\n1025\n40 32 24\nshorts 65535 the origin 21 55\n[7, 21, 12] 12\n\
                    33554432 33554432 false\n";
    for options in [&[][..], &["-XX:GCStress=3", "-XX:+VerifyGC"]] {
        assert_eq!(run(image.command().args(options)).succeeded().text(), expected);
    }
}

fn only_reached_structs_need_a_c_compiler(target: &Target) {
    let folder = tempfile::tempdir().unwrap();
    let build = |statement: &str| {
        let source = format!(
            "import org.graalvm.nativeimage.c.struct.*;
             @CStruct(\"int\") interface S extends org.graalvm.word.PointerBase {{}}
             class Main {{ static void main() {{ {statement}; }} }}"
        );
        qemu_tests::write(&folder.path().join("Main.java"), source);
        run(rimage("build")
            .args(["Main.java", "-Ob", "--target", &target.name])
            .current_dir(&folder)
            .env("CC", "no-such-cc"))
    };
    build("System.out.println(S.class)").succeeded();
    let refusal = build("System.out.println(SizeOf.get(S.class))");
    let parts = ["S needs its C declarations", "no-such-cc", "name it with CC"];
    assert!(!refusal.status.success() && parts.iter().all(|it| refusal.stderr.contains(it)), "{}", refusal.stderr);
}

fn an_image_opens_a_shared_library(target: &Target) {
    let folder = tempfile::tempdir().unwrap();
    let mut build = rimage("build");
    build.args(["--shared", "-Ob", "--target", &target.name, "-o", "libdigits"]).arg(fixture("opened/Library.java"));
    run(build.current_dir(&folder)).succeeded();
    let library = folder.path().join(if target.has_apple_abi() { "libdigits.dylib" } else { "libdigits.so" });
    let host = Image::build([text(&fixture("opened/Host.java")), "-Ob", "--target", &target.name]);
    assert_eq!(run(host.command().arg(library)).succeeded().text(), "5 0 false\n");
}

fn a_library_in_a_jar_needs_no_metadata(target: &Target) {
    let folder = tempfile::tempdir().unwrap();
    let (contents, jar) = (folder.path().join("contents"), folder.path().join("packed.jar"));
    qemu_tests::copy_folder(&compile_fixture("native/packed", &[]), &contents);
    // The paths say nothing true about the platform. The two other copies have another ISA or system in their headers.
    let library = fs::read(cc(target.isa, "packed.c", folder.path(), "libpacked.so", &["-shared"])).unwrap();
    fs::write(contents.join("windows.so"), &library).unwrap();
    for (name, offset, value) in [("linux-x86_64.so", 18, 183), ("linux-amd64.so", 7, 9)] {
        let mut foreign = [&library[..], b"only-in-a-foreign-library"].concat();
        foreign[offset] = value;
        fs::write(contents.join(name), foreign).unwrap();
    }
    qemu_tests::write_jar(&jar, &contents);

    let expected = run(hotspot().args(["-cp", text(&jar), "Packed", "windows"])).succeeded();
    let image = Image::of_class(&jar, "Packed", &["-Ob", "--reflection=inferred", "--target", &target.name]);
    run(image.command().arg("windows")).assert_same_as(&expected);
    assert!(!String::from_utf8_lossy(&image.bytes()).contains("only-in-a-foreign-library"));
}

fn a_static_image_names_the_target_to_use(target: &Target) {
    let source = r#"class Main { public static void main(String[] args) { System.loadLibrary("z"); } }"#;
    let image = Image::of_class(&compile(&[("Main", source)], &[]), "Main", &["-Ob", "--target", &target.name]);
    assert!(image.log.contains("may load a native library") && image.log.contains(X86), "{}", image.log);
    let expected = format!(
        "UnsatisfiedLinkError: A static image cannot load the native library z: build the image with --target {X86}"
    );
    let outcome = run(&mut image.command());
    assert!(outcome.stderr.contains(&expected), "{}", outcome.stderr);
}

fn misuses_are_refused_by_name(target: &Target) {
    let api = run(&mut rimage("api")).succeeded();
    let cases = [
        ("", "--shared", "the library would export nothing"),
        (r#"@CEntryPoint(name = "f") void f() {}"#, "--shared", "must be static"),
        (r#"@CEntryPoint(name = "a-b") static void f() {}"#, "--shared", "needs a C identifier"),
        (r#"@CEntryPoint(name = "f") static void f(String s) {}"#, "--shared", "cannot pass a java.lang.String"),
        (
            r#"interface S extends org.graalvm.word.PointerBase { @CBitfield int f(); }
               static void main() { org.graalvm.word.WordFactory.<S>nullPointer().f(); }"#,
            "Main",
            "has no annotation that rimage supports",
        ),
        ("static void main() {}", "Main --link /dev/null", "cannot link with /dev/null"),
        ("", "--shared --emit oci", "a container holds no glibc"),
    ];
    for (members, options, expected) in cases {
        let imports = "import org.graalvm.nativeimage.c.function.*; import org.graalvm.nativeimage.c.struct.*;";
        let classes =
            compile(&[("Main", &format!("{imports} class Main {{ {members} }}"))], &["-cp", api.text().trim_end()]);
        let folder = tempfile::tempdir().unwrap();
        let mut build = rimage("build");
        build.current_dir(&folder).args(["--target", &target.name, "-cp", text(&classes)]);
        let outcome = run(build.args(options.split(' ')));
        assert!(!outcome.status.success() && outcome.stderr.contains(expected), "{}", outcome.stderr);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}
