//! What libraries bring for `native-image`: features, and substitutions of their own.

use std::fs;
use std::path::{Path, PathBuf};

use qemu_tests::{Image, compile, compile_fixture, copy_folder, rimage, run, write};

fn api() -> String {
    run(&mut rimage("api")).succeeded().text().trim_end().to_owned()
}

fn fixture(name: &str) -> PathBuf {
    compile_fixture(name, &["-cp", &api()])
}

fn refusal(classes: &Path, arguments: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let outcome = run(rimage("build").current_dir(&folder).arg("-cp").arg(classes).args(arguments));
    assert_eq!(outcome.status.code(), Some(1), "{}", outcome.stderr);
    outcome.stderr
}

#[test]
fn features_run_in_order_and_shape_the_image() {
    let classes = fixture("features");
    let image = Image::of_class(&classes, "Featured", &["-Ob", "--features=Featured$Main"]);
    let journal = image.log.lines().find(|line| line.starts_with("[1:")).unwrap_or_else(|| panic!("{}", image.log));
    assert_eq!(
        journal,
        "[1:required, 2:registration, 3:Shape, 4:Square, 5:Square.sides, 6:settings, 7:hello, 8:Triangle, \
         9:Triangle.sides, 10:after truefalsetrue] image"
    );
    let outcome = run(image.command().args(["Featured$Plugin", "Featured$Shape", "made.txt"])).succeeded();
    assert_eq!(
        outcome.text(),
        "ran 3 4 [Greeting[text=hello]]\nbuilt [Secret[text=***], plain] 20 []0\n7 made\nblue truefalsefalsetrue\n"
    );
    assert!(!image.bytes().windows(14).any(|window| window == b"never asks for"));

    let failure = refusal(&classes, &["Featured", "--features=Featured$Failing"]);
    assert!(
        failure.contains("no luck") && failure.contains("at Featured$Failing.beforeAnalysis(Featured.java:"),
        "{failure}"
    );
    assert!(refusal(&classes, &["Featured", "--features=Typo"]).contains("no Feature named Typo"));
}

#[test]
fn a_feature_may_walk_the_class_path_and_choose_a_class_after_using_it() {
    let source = r#"
        import java.nio.file.*;
        import java.time.format.DateTimeFormatter;
        import org.graalvm.nativeimage.hosted.*;

        class Main {
            static class Counter { int count; }
            static class Shared { static final Counter COUNTER = new Counter(); }
            static class Late {
                static final Counter COUNTER = System.getProperty("unset") == null ? Shared.COUNTER : null;
                static final DateTimeFormatter YEAR = DateTimeFormatter.ofPattern("uuuu");
            }

            static class Scan implements Feature {
                public void beforeAnalysis(BeforeAnalysisAccess access) {
                    try (var names = Files.list(Path.of(Main.class.getResource("/plugins").toURI()))) {
                        Late.COUNTER.count = (int) names.count();
                    } catch (Exception failure) {
                        throw new IllegalStateException(failure);
                    }
                    RuntimeClassInitialization.initializeAtBuildTime(Late.class);
                }
            }

            void main() {
                IO.println(Shared.COUNTER.count + " " + (Late.COUNTER == Shared.COUNTER));
                IO.println(Late.YEAR.format(java.time.Year.of(1999)) + " " + DateTimeFormatter.ISO_DATE.getLocale());
            }
        }"#;
    let classes = tempfile::tempdir().unwrap();
    copy_folder(&compile(&[("Main", source)], &["-cp", &api()]), classes.path());
    ["plugins/a", "plugins/b/c"].iter().for_each(|name| write(&classes.path().join(name), ""));
    let options = ["-Ob", "--features=Main$Scan", "--initialize-at-build-time=Main$Shared"];
    let image = Image::of_class(classes.path(), "Main", &options);
    assert_eq!(run(image.command().arg("-Duser.language=fi")).succeeded().text(), "2 true\n1999 fi\n");
}

#[test]
fn a_librarys_substitutions_change_what_runs_in_the_image() {
    let classes = tempfile::tempdir().unwrap();
    copy_folder(&fixture("substitutions"), classes.path());
    fs::remove_dir_all(classes.path().join("com")).unwrap();
    let image = Image::of_class(classes.path(), "Patched", &["--verify", "--initialize-at-build-time=Patched$Frozen"]);
    let expected = [
        "patched|patched 30 1|patched 31 2|kept",
        "accessed set|inner|32",
        "UnsupportedFeatureError|UnsupportedFeatureError",
        "replaced|spared|-1",
        "original|null|[]|null|NEW",
        "true|8|3|42|0",
    ];
    assert_eq!(run(&mut image.command()).succeeded().text().lines().collect::<Vec<_>>(), expected);
}

#[test]
fn a_substitution_whose_target_is_gone_fails_the_build() {
    let cases = [
        (r#"@TargetClass(className = "no.Such") class Patch {}"#, "there is no class no.Such"),
        ("@TargetClass(Main.class) class Patch { @Substitute void gone() {} }", "Main has no instance member gone"),
    ];
    for (patch, message) in cases {
        let source = format!("import com.oracle.svm.core.annotate.*; class Main {{ void main() {{}} }} {patch}");
        let failure = refusal(&compile(&[("Main", &source)], &["-cp", &api()]), &["Main"]);
        assert!(failure.contains("the substitution Patch") && failure.contains(message), "{failure}");
    }
}

#[test]
fn substitutions_that_need_graalvms_compiler_or_c_headers_leave_the_original() {
    let source = r#"
        import com.oracle.svm.core.annotate.*;
        import org.graalvm.nativeimage.c.CContext;

        class Main {
            static String hint() { return "plain"; }
            static String host() { return "portable"; }
            public static void main(String[] args) { System.out.println(hint() + " " + host()); }
        }
        class Hints {
            @TargetClass(className = "org.graalvm.compiler.api.directives.GraalDirectives") static class Directives {}
            @TargetClass(Main.class) static class Patch { @Substitute static String hint() { return "hinted"; } }
        }
        class Hosts {
            @CContext(CContext.Directives.class) static class Header {}
            @TargetClass(Main.class) static class Patch { @Substitute static String host() { return "native"; } }
        }"#;
    let image = Image::of_class(&compile(&[("Main", source)], &["-cp", &api()]), "Main", &["-Ob"]);
    assert_eq!(run(&mut image.command()).succeeded().text(), "plain portable\n");
}

#[test]
fn the_api_tells_of_annotations_and_of_the_process() {
    let source = r#"
        import java.lang.foreign.*;
        import org.graalvm.nativeimage.*;
        import org.graalvm.nativeimage.hosted.*;

        @Deprecated(since = "7")
        public class Asking implements Feature {
            public void duringSetup(DuringSetupAccess access) {
                RuntimeForeignAccess.registerForDowncall(
                    FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.ADDRESS), Linker.Option.firstVariadicArg(1));
                System.out.println("since " + AnnotationAccess.getAnnotation(Asking.class, Deprecated.class).since() + " "
                    + AnnotationAccess.getAnnotationTypes(Asking.class)[0]);
            }

            public static void main(String[] args) throws Exception {
                Process child = new ProcessBuilder("cat").start();
                long id = ProcessProperties.getProcessID(child);
                System.out.println(ProcessProperties.isAlive(id) + " " + ProcessProperties.destroyForcibly(id) + " "
                    + child.waitFor() + " " + ProcessProperties.isAlive(id) + " " + ProcessProperties.getExecutableName());
            }
        }"#;
    let image =
        Image::of_class(&compile(&[("Asking", source)], &["-cp", &api()]), "Asking", &["-Ob", "--features=Asking"]);
    assert!(image.log.contains("since 7 interface java.lang.Deprecated"), "{}", image.log);
    let expected = format!("true true 137 false {}\n", image.path().canonicalize().unwrap().display());
    assert_eq!(run(&mut image.command()).succeeded().text(), expected);
}
