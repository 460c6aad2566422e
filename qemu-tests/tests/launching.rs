//! Starting an image as a JVM is started: its arguments, the variables with options, and the default locale.

use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use qemu_tests::{Image, Outcome, compile, hotspot, rimage, run};

const PROGRAM: &str = r#"
    import java.nio.ByteBuffer;
    import java.util.*;

    class Main {
        public static void main(String[] args) {
            Runtime runtime = Runtime.getRuntime();
            switch (System.getProperty("show", "")) {
                case "heap" -> System.out.println(runtime.maxMemory() >> 20);
                case "limits" -> {
                    System.out.println(runtime.availableProcessors() + " " + ByteBuffer.allocateDirect(1000).capacity());
                    try {
                        ByteBuffer.allocateDirect(2 << 20);
                    } catch (OutOfMemoryError error) {
                        System.out.println(error.getMessage());
                    }
                }
                case "full" -> System.out.println(new long[(64 << 20) + args.length]);
                case "locale" -> {
                    for (Locale.Category category : Locale.Category.values()) {
                        System.out.println(Locale.getDefault(category));
                    }
                    System.out.printf("%s %,d%n", Locale.getDefault(), 1234567);
                }
                case "paths" -> System.out.println(System.getProperty("java.library.path"));
                case "home" -> System.out.print(System.getProperty("java.home"));
                default -> System.out.println(System.getProperty("a") + "|" + System.getProperty("b") + "|"
                        + Arrays.toString(args) + "|" + System.getProperty("sun.java.command"));
            }
        }
    }"#;

static CLASSES: LazyLock<PathBuf> = LazyLock::new(|| compile(&[("Main", PROGRAM)], &[]));

fn build() -> Image {
    Image::of_class(&CLASSES, "Main", &["-Ob"])
}

type Variables<'a> = &'a [(&'a str, &'a str)];

fn start(image: &Image, variables: Variables, line: &str) -> Outcome {
    run(Command::new(image.path()).env_clear().envs(variables.iter().copied()).args(line.split_whitespace()))
}

/// Both get the options, and no argument.
#[track_caller]
fn assert_as_on_hotspot(image: &Image, variables: Variables, options: &str) {
    let mut java = hotspot();
    java.env_clear().envs(variables.iter().copied()).args(options.split_whitespace());
    let expected = run(java.arg("-cp").arg(&*CLASSES).arg("Main"));
    let outcome = start(image, variables, &format!(" {options}").replace(" -D", " -J-D"));
    assert_eq!((outcome.text(), outcome.status), (expected.text(), expected.status), "{variables:?} {options}");
}

#[test]
fn a_leading_property_also_reaches_main_unless_it_is_for_the_runtime_alone() {
    let image = build();
    for (line, expected) in [
        ("-Da=1 file -Db=2", "1|null|[-Da=1, file, -Db=2]|Main -Da=1 file -Db=2\n"),
        ("-Xmx9m -Da -J-Db=2 -J-Xss1m -J-XX:+UseG1GC x -J-Da=3", "|2|[-Da, x, -J-Da=3]|Main -Da x -J-Da=3\n"),
        ("-Xlint -Da=1", "null|null|[-Xlint, -Da=1]|Main -Xlint -Da=1\n"),
        ("-Jx", "null|null|[-Jx]|Main -Jx\n"),
    ] {
        assert_eq!(start(&image, &[], line).succeeded().text(), expected);
    }
    assert_eq!(start(&image, &[], "-J-Xmx48m -Dshow=heap").text(), "48\n");
    let refused = start(&image, &[], "-J-Xnonsense");
    assert!(refused.status.code() == Some(1) && refused.stderr.contains("-Xnonsense"), "{}", refused.stderr);
    assert_eq!(start(&image, &[], "-Dshow=home").text(), image.path().parent().unwrap().to_str().unwrap());
    assert_as_on_hotspot(&image, &[("LD_LIBRARY_PATH", "/opt/lib")], "-Dshow=paths");
}

#[test]
fn an_image_from_native_image_takes_options_from_anywhere_and_keeps_them_from_main() {
    let folder = tempfile::tempdir().unwrap();
    run(rimage("native-image").current_dir(&folder).args(["-Ob", "Main", "app", "-cp"]).arg(&*CLASSES)).succeeded();
    let mut app = Command::new(folder.path().join("app"));
    app.env("JAVA_TOOL_OPTIONS", "-Da=0 -Db=2").args(["-J-Db=3", "-Dplain", "x", "-Xmx9m", "-Da=1"]);
    assert_eq!(run(&mut app).text(), "1|2|[-J-Db=3, -Dplain, x]|Main -J-Db=3 -Dplain x\n");
}

#[test]
fn variables_give_options_in_the_order_of_the_java_launcher() {
    let image = build();
    let (tool, launcher) =
        (("JAVA_TOOL_OPTIONS", " -Da='x  y'\"'\"z\t-Db=tool "), ("JDK_JAVA_OPTIONS", "-Db=launcher"));
    assert_as_on_hotspot(&image, &[tool], "");
    assert_as_on_hotspot(&image, &[launcher, tool], "-Da=line");
    assert_as_on_hotspot(&image, &[("_JAVA_OPTIONS", "-Da=last"), launcher], "-Da=line -Db=line");
    for value in ["", "-Dfile.encoding=UTF8 -Djdk.nio.maxCachedBufferSize=262144", "-XX:+NoSuchFlag", "-Da='open"] {
        assert_as_on_hotspot(&image, &[("JAVA_TOOL_OPTIONS", value)], "");
    }
    let limited = start(&image, &[("JAVA_TOOL_OPTIONS", "-Xmx64m -Dshow=heap")], "");
    assert_eq!((limited.text(), &*limited.stderr), ("64\n", "Picked up JAVA_TOOL_OPTIONS: -Xmx64m -Dshow=heap\n"));

    let refused = start(&image, &[("JAVA_TOOL_OPTIONS", "-Dsun.stdout.encoding=KOI8-R")], "");
    assert!(!refused.status.success() && refused.stderr.contains("has stdout.encoding built in"), "{}", refused.stderr);

    let late = "-javaagent:agent.jar --add-opens java.base/java.lang=ALL-UNNAMED -XX:+HeapDumpOnOutOfMemoryError";
    let warnings = start(&image, &[("JDK_JAVA_OPTIONS", late)], "").succeeded().stderr;
    let parts = ["ignoring -javaagent:agent.jar", "ignoring --add-opens", "--enable-monitoring=heapdump"];
    assert!(parts.iter().all(|part| warnings.contains(part)), "{warnings}");
}

#[test]
fn the_options_of_containers_apply() {
    let image = build();
    assert_as_on_hotspot(&image, &[], "-XX:ActiveProcessorCount=37 -XX:MaxDirectMemorySize=1m -Dshow=limits");
    assert_as_on_hotspot(&image, &[], "-XX:+UseG1GC -XX:MaxRAM=1g -XX:MaxRAMPercentage=75.0 -Dshow=heap");
    assert_as_on_hotspot(&image, &[], "-XX:+UseG1GC -XX:MaxRAM=200m -XX:MinRAMPercentage=40 -Dshow=heap");
    assert_as_on_hotspot(&image, &[], "-Xmx32m -XX:+ExitOnOutOfMemoryError -XX:-ExitOnOutOfMemoryError -Dshow=full");
    let most: u32 =
        start(&image, &[], "-XX:MaxRAM=1t -XX:InitialRAMPercentage=50 -Dshow=heap").text().trim().parse().unwrap();
    assert!((4000..4096).contains(&most));
    let crashed = start(&image, &[], "-Xmx32m -XX:+CrashOnOutOfMemoryError -Dshow=full");
    let line = "Aborting due to java.lang.OutOfMemoryError: Java heap space\n";
    assert_eq!((crashed.text(), crashed.status.code()), (line, Some(134)));
}

/// Each of HotSpot's flags is given with the value that it has there.
#[test]
fn only_flags_that_would_change_a_run_can_stop_it() {
    let image = build();
    let flags = run(hotspot().args(["-XX:+PrintFlagsFinal", "-version"])).succeeded();
    let option = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["bool", name, "=", value, ..] => Some(format!("-XX:{}{name}", if value == "true" { '+' } else { '-' })),
        [_, name, "=", value, ..] => Some(format!("-XX:{name}={}", if value.starts_with('{') { "" } else { value })),
        _ => None,
    };
    let is_refused = |option: &String| !option.contains("MaxHeapSize") && !start(&image, &[], option).status.success();
    let refused: Vec<String> = flags.text().lines().filter_map(option).filter(is_refused).collect();
    let expected = "-XX:FlightRecorderOptions= -XX:-ManagementServer -XX:OnOutOfMemoryError= -XX:-ReduceSignalUsage \
                    -XX:SelfDestructTimer=0.000000 -XX:StartFlightRecording=";
    assert_eq!(refused.join(" "), expected);
}

#[test]
fn every_property_of_the_default_locale_counts() {
    let image = build();
    for options in [
        "-Duser.language=sr -Duser.script=Latn -Duser.country=RS -Duser.variant=old",
        "-Duser.language=de -Duser.region=CH_x_y -Duser.country=AT -Duser.script=Latn -Duser.country.display=FR",
        "-Duser.region=_only -Duser.language.format=fr -Duser.script.display=Cyrl -Duser.variant.format=f",
        "-Duser.extensions=u_NU_deva-a-bb-x-a-b -Duser.extensions.display=x-mine -Duser.extensions.format=zz",
        "-Duser.extensions=a-bb-c -Duser.extensions.display=nu-thai -Duser.extensions.format=u-ca-japanese-",
    ] {
        assert_as_on_hotspot(&image, &[("LC_ALL", "C.UTF-8")], &format!("-Dshow=locale {options}"));
    }
}

#[test]
fn a_locale_of_the_environment_counts_if_it_is_installed() {
    let (image, locales) = (build(), tempfile::tempdir().unwrap());
    for name in ["de_CH.utf8", "fr_FR.UTF-8"] {
        symlink("/usr/lib/locale/C.utf8", locales.path().join(name)).unwrap();
    }
    let path = ("LOCPATH", locales.path().to_str().unwrap());
    assert!(start(&image, &[path, ("LANG", "de_CH.UTF-8")], "-Dshow=locale").text().starts_with("de_CH\n"));
    for variables in [
        &[("LANG", "de_CH.UTF-8"), ("LC_CTYPE", "fr_FR.UTF-8")][..],
        &[("LANG", "de_CH.UTF-8"), ("LC_PAPER", "it_IT.UTF-8")],
        &[("LC_ALL", "it_IT.UTF-8"), ("LANG", "de_CH.UTF-8")],
        &[("LANG", "C.UTF-8")],
        &[],
    ] {
        assert_as_on_hotspot(&image, &[&[path], variables].concat(), "-Dshow=locale");
    }
}
