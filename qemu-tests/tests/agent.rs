//! The tracing agent on HotSpot, `rimage agent` and `rimage configure`.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use expect_test::expect;
use qemu_tests::traced::{AGENT, Traced};
use qemu_tests::{compile, jdk, own_path, run, write};
use serde_json::Value;

const CONDITIONAL: &str = "experimental-conditional-config-filter-file=user.json";

/// Does what its arguments say, in turn.
const SCRIPTED: &str = r#"
    package app;

    public class Scripted {
        static class Helper {
            static void find(String name) { try { Class.forName(name); } catch (ClassNotFoundException absent) {} }
        }

        static class Failure extends Exception { Failure(String message) { super(message); } }

        int count;
        static void callback(long[] values) {}
        static native void probe();

        public static void main(String[] args) throws Exception {
            for (String argument : args) {
                String[] words = argument.split("=");
                switch (words[0]) {
                    case "find" -> { try { Class.forName(words[1]); } catch (ClassNotFoundException absent) {} }
                    case "help" -> Helper.find(words[1]);
                    case "many" -> { for (int i = 0; i < 3000; i++) Helper.find(words[1] + i); }
                    case "native" -> { System.load(words[1]); try { probe(); } catch (Exception e) { System.out.println(e); } }
                    case "sleep" -> Thread.sleep(600_000);
                    case "halt" -> Runtime.getRuntime().halt(7);
                    case "child" -> new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "-cp",
                            System.getProperty("java.class.path"), "app.Scripted", "find=" + words[1])
                            .directory(new java.io.File("/")).start().waitFor();
                    default -> {
                        java.util.logging.Logger.getLogger("quiet").fine(String.format("%,d %tB", 1000, new java.util.Date(0)));
                        java.security.MessageDigest.getInstance("SHA-256");
                        java.nio.file.Files.list(java.nio.file.Path.of(".")).map(Object::toString).toArray(String[]::new);
                        System.out.println(Thread.State.valueOf("NEW") + " " + Runnable.class.getAnnotations().length);
                    }
                }
            }
        }
    }"#;

fn scripted() -> Traced {
    Traced::of(&compile(&[("app/Scripted", SCRIPTED)], &[]))
}

/// A line for each entry, without quotes.
fn entries(program: &Traced, folder: &str) -> String {
    let json: Value = serde_json::from_str(&program.metadata(folder)).unwrap();
    let all = ["reflection", "resources"].into_iter().flat_map(|list| json[list].as_array().unwrap());
    all.map(|entry| entry.to_string().replace('"', "") + "\n").collect()
}

fn types(names: &[&str]) -> String {
    names.iter().map(|name| format!("{{type:{name}}}\n")).collect()
}

fn trace(program: &Traced, options: &str, arguments: &[&str]) {
    assert_eq!(run(program.with_agent(options).arg("app.Scripted").args(arguments)).succeeded().stderr, "");
}

fn configure(program: &Traced, arguments: &str) {
    run(program.rimage("configure").args(arguments.split(' '))).succeeded();
}

#[test]
fn every_kind_of_lookup_is_recorded_and_is_enough_for_an_image() {
    let program = Traced::fixture("lookups", &[]);
    write(&program.path("resources/META-INF/services/app.Lookups$Greeter"), "app.Lookups$Provided");
    write(&program.path("resources/app/beside*.txt"), "beside");
    write(&program.path("resources/app/Words_de.properties"), "word=Wort");
    let expected = run(program.plain().arg("app.Lookups")).succeeded();
    // The verifier checks the changed classes, and the second run has the hooks that see every use.
    for options in ["config-output-dir=out", "config-output-dir=again,experimental-configuration-with-origins"] {
        let outcome = run(program.with_agent(options).args(["-Xverify:all", "-Xcheck:jni", "app.Lookups"]));
        outcome.assert_same_as(&expected);
    }
    expect![[r#"
        {methods:[{name:$deserializeLambda$,parameterTypes:[java.lang.invoke.SerializedLambda]}],type:app.Lookups}
        {type:app.Lookups$Absent}
        {type:app.Lookups$Allocated,unsafeAllocated:true}
        {fields:[{name:total}],methods:[{name:<init>,parameterTypes:[]},{name:inherited,parameterTypes:[]},{name:name,parameterTypes:[]}],type:app.Lookups$Base}
        {type:app.Lookups$Borrowed,unsafeAllocated:true}
        {type:app.Lookups$Greeter}
        {methods:[{name:<init>,parameterTypes:[]}],type:app.Lookups$Handled}
        {type:app.Lookups$Loaded}
        {methods:[{name:values,parameterTypes:[]}],serializable:true,type:app.Lookups$Mood}
        {methods:[{name:<init>,parameterTypes:[]}],type:app.Lookups$Provided}
        {type:app.Lookups$Queried}
        {type:app.Lookups$Queried[][]}
        {serializable:true,type:app.Lookups$Saved}
        {fields:[{name:count},{name:label}],methods:[{name:<init>,parameterTypes:[]},{name:run,parameterTypes:[int[],java.lang.String]}],type:app.Lookups$Used}
        {serializable:true,type:java.lang.Enum}
        {serializable:true,type:java.lang.Object[]}
        {serializable:true,type:java.lang.String}
        {serializable:true,type:java.lang.invoke.SerializedLambda}
        {serializable:true,type:java.util.ArrayList}
        {serializable:true,type:java.util.Date}
        {fields:[{name:theUnsafe}],type:sun.misc.Unsafe}
        {type:{proxy:[app.Lookups$Greeter,java.lang.Runnable]}}
        {serializable:true,type:{lambda:{declaringClass:app.Lookups,interfaces:[java.util.function.Supplier,java.io.Serializable]}}}
        {glob:META-INF/services/app.Lookups$Greeter}
        {glob:app/beside\\*.txt}
        {glob:data/absent.txt}
        {glob:data/virtual.txt}
        {bundle:app.Words}
    "#]].assert_eq(&entries(&program, "out"));
    assert_eq!(program.metadata("again"), program.metadata("out"));
    run(&mut program.build("app.Lookups", "out").command()).assert_same_as(&expected);
}

#[test]
fn a_shared_wrapper_hands_each_entry_to_its_caller() {
    let program = Traced::fixture("callers", &[]);
    let options = format!("config-output-dir=one,experimental-configuration-with-origins,{CONDITIONAL}");
    run(program.with_agent(&options).arg("app.Callers")).succeeded();
    expect![[r#"
        {condition:{typeReached:app.Callers$First},methods:[{name:<init>,parameterTypes:[]}],type:app.Callers$Apple}
        {condition:{typeReached:app.Callers$Second},methods:[{name:<init>,parameterTypes:[]}],type:app.Callers$Banana}
        {condition:{typeReached:app.Callers$Factory},type:app.Callers$Shared}
    "#]]
    .assert_eq(&entries(&program, "one"));
    expect![[r#"
        root
        └── app.Callers#main(java.lang.String[])
            ├── app.Callers$First#main(java.lang.String[])
            │   └── app.Callers$Factory#make(java.lang.String)
            │       ├── java.lang.Class#forName(java.lang.String) - [{"type": "app.Callers$Apple"}, {"type": "app.Callers$Shared"}]
            │       │   └── java.lang.Class#forName(java.lang.String,java.lang.Class) - [{"type": "app.Callers$Apple"}, {"type": "app.Callers$Shared"}]
            │       ├── java.lang.Class#getDeclaredConstructor(java.lang.Class[]) - [{"type": "app.Callers$Apple"}]
            │       └── java.lang.reflect.Constructor#newInstance(java.lang.Object[])
            │           └── java.lang.reflect.Constructor#newInstanceWithCaller(java.lang.Object[],boolean,java.lang.Class) - [{"type": "app.Callers$Apple", "methods": [{"name": "<init>", "parameterTypes": []}]}]
            └── app.Callers$Second#main(java.lang.String[])
                └── app.Callers$Factory#make(java.lang.String)
                    ├── java.lang.Class#forName(java.lang.String) - [{"type": "app.Callers$Banana"}, {"type": "app.Callers$Shared"}]
                    │   └── java.lang.Class#forName(java.lang.String,java.lang.Class) - [{"type": "app.Callers$Banana"}, {"type": "app.Callers$Shared"}]
                    ├── java.lang.Class#getDeclaredConstructor(java.lang.Class[]) - [{"type": "app.Callers$Banana"}]
                    └── java.lang.reflect.Constructor#newInstance(java.lang.Object[])
                        └── java.lang.reflect.Constructor#newInstanceWithCaller(java.lang.Object[],boolean,java.lang.Class) - [{"type": "app.Callers$Banana", "methods": [{"name": "<init>", "parameterTypes": []}]}]
    "#]].assert_eq(&fs::read_to_string(program.path("one/configuration-with-origins.txt")).unwrap());

    for caller in ["First", "Second"] {
        let partial = format!("config-output-dir={caller},experimental-conditional-config-part");
        for options in [partial, format!("config-merge-dir=merged,{CONDITIONAL}")] {
            run(program.with_agent(&options).arg(format!("app.Callers${caller}"))).succeeded();
        }
    }
    configure(
        &program,
        "generate-conditional --user-code-filter=user.json --input-dir=First --input-dir=Second --output-dir=many",
    );
    assert_eq!(program.metadata("many"), program.metadata("one"));
    assert_eq!(program.metadata("merged"), program.metadata("one"));

    let image = program.build("app.Callers$First", "one");
    assert_eq!(run(&mut image.command()).succeeded().text(), "a crisp apple\n");
    let bytes = image.bytes();
    let holds = |text: &str| bytes.windows(text.len()).any(|window| window == text.as_bytes());
    assert_eq!(["Callers$Apple", "crisp", "Banana", "ripe banana"].map(holds), [true, true, false, false]);
}

#[test]
fn the_jdks_own_lookups_and_what_filters_exclude_are_left_out() {
    let program = scripted();
    trace(&program, "config-output-dir=out", &["jdk"]);
    assert_eq!(entries(&program, "out"), "");
    trace(&program, "config-output-dir=out,no-builtin-caller-filter", &["jdk"]);
    assert!(entries(&program, "out").contains("type:sun."));

    write(&program.path("callers.json"), r#"{"rules": [{"excludeClasses": "app.Scripted$Helper"}]}"#);
    write(&program.path("accesses.json"), r#"{"rules": [{"excludeClasses": "b.**"}, {"includeClasses": "b.kept.*"}]}"#);
    write(&program.path("resources/META-INF/native-image/a/reflect-config.json"), r#"[{"name": "a.InJar"}]"#);
    run(jdk().tool("jar").current_dir(program.path("")).args(["cf", "a.jar", "-C", "resources", "."])).succeeded();
    write(&program.path("known/reflect-config.json"), r#"[{"name": "a.Known"}]"#);
    let lookups = ["help=a.Helped", "find=a.Own", "find=b.Dropped", "find=b.kept.Kept", "find=a.Known", "find=a.InJar"];
    let options = "config-output-dir=out,caller-filter-file=callers.json,access-filter-file=accesses.json,\
        config-to-omit=known,experimental-omit-config-from-classpath";
    let class_path = program.class_path.replace("/resources", "/a.jar");
    run(program.with_agent(options).args(["-cp", &class_path, "app.Scripted"]).args(lookups)).succeeded();
    assert_eq!(entries(&program, "out"), types(&["a.Own", "b.kept.Kept"]));

    trace(&program, "trace-output=trace.json", &lookups);
    let filters = "--caller-filter-file=callers.json --access-filter-file=accesses.json";
    let omissions = "--omit-from-input-dir=known --omit-from-input-dir=resources/META-INF/native-image/a";
    configure(&program, &format!("generate --trace-input=trace.json {filters} {omissions} --output-dir=later"));
    assert_eq!(program.metadata("later"), program.metadata("out"));
}

#[test]
fn the_lookups_of_native_code_are_recorded() {
    let program = scripted();
    let library = program.path(&format!("libprobe{}", env::consts::DLL_SUFFIX));
    run(Command::new("rustc")
        .args(["--edition=2024", "--crate-type=cdylib", "-o"])
        .arg(&library)
        .arg(own_path("fixtures/traced/probe.rs")))
    .succeeded();
    let argument = format!("native={}", library.display());
    let outcome = run(program.with_agent("config-output-dir=out").args(["app.Scripted", &argument])).succeeded();
    assert_eq!(outcome.text(), "app.Scripted$Failure: thrown\n");
    expect![[r#"
        {fields:[{name:count}],jniAccessible:true,methods:[{name:callback,parameterTypes:[long[]]}],type:app.Scripted,unsafeAllocated:true}
        {jniAccessible:true,methods:[{name:<init>,parameterTypes:[java.lang.String]}],type:app.Scripted$Failure}
        {jniAccessible:true,methods:[{name:length,parameterTypes:[]}],type:java.lang.String}
        {jniAccessible:true,type:java.util.BitSet}
    "#]].assert_eq(&entries(&program, "out"));
}

#[test]
fn folders_are_replaced_or_merged_and_child_jvms_count() {
    let program = scripted();
    let folder = "a \"folder\", named";
    let command = |option: &str, arguments: &[&str]| {
        let java = program.plain();
        let mut agent = program.rimage("agent");
        run(agent
            .args([option, folder, "--"])
            .arg(java.get_program())
            .args(java.get_args())
            .arg("app.Scripted")
            .args(arguments))
    };
    command("--output-dir", &["find=a.Old"]).succeeded();
    assert_eq!(command("--output-dir", &["child=a.Child", "find=a.Parent", "halt"]).status.code(), Some(7));
    command("--merge-dir", &["find=a.Merged"]).succeeded();
    assert_eq!(entries(&program, folder), types(&["a.Child", "a.Merged", "a.Parent"]));

    let mut java = program.plain();
    let search_path = if cfg!(target_os = "macos") { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };
    java.env(search_path, AGENT.parent().unwrap())
        .arg("-agentlib:native-image-agent=config-output-dir=runs/{pid}-{datetime}");
    let mut child = java.args(["app.Scripted", "find=a.Stamped"]).spawn().unwrap();
    assert!(child.wait().unwrap().success());
    let [name] = &names_in(&program.path("runs"))[..] else { panic!("one folder is expected") };
    let stamp = name.strip_prefix(&format!("{}-", child.id())).unwrap();
    assert_eq!(stamp.replace(|letter: char| letter.is_ascii_digit(), "0"), "00000000T000000Z");

    let inputs = [format!("--input-dir=runs/{name}"), format!("--input-dir={folder}")];
    run(program.rimage("configure").arg("generate").args(inputs).arg("--output-dir=all")).succeeded();
    assert_eq!(entries(&program, "all"), types(&["a.Child", "a.Merged", "a.Parent", "a.Stamped"]));
}

fn names_in(folder: &Path) -> Vec<String> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn eight_writers_lose_nothing_and_a_killed_one_leaves_valid_files() {
    let program = scripted();
    let start = |options: &str, arguments: &[&str]| {
        program
            .with_agent(options)
            .args(["-XX:TieredStopAtLevel=1", "app.Scripted"])
            .args(arguments)
            .stdin(Stdio::null())
            .spawn()
            .unwrap()
    };
    let periodic = "config-output-dir=out,config-write-period-secs=1,config-write-initial-delay-secs=0";
    let mut victim = start(periodic, &["find=a.Early", "sleep"]);
    let deadline = Instant::now() + Duration::from_secs(120);
    let is_written = || {
        fs::read_to_string(program.path("out/reachability-metadata.json")).is_ok_and(|text| text.contains("a.Early"))
    };
    while !is_written() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(20));
    }
    let writers: Vec<_> = (0..8).map(|index| start("config-output-dir=out", &[&format!("many=p{index}.C")])).collect();
    let statuses: Vec<_> = writers.into_iter().map(|mut writer| writer.wait().unwrap().success()).collect();
    // The unfinished file exists only while the lock is held.
    while !program.path("out/reachability-metadata.json.tmp").exists() && Instant::now() < deadline {
        thread::yield_now();
    }
    victim.kill().and_then(|()| victim.wait()).unwrap();
    assert_eq!(statuses, [true; 8]);
    assert_eq!(entries(&program, "out").lines().count(), 8 * 3000 + 1);

    write(&program.path("out/.lock"), victim.id().to_string());
    trace(&program, "config-merge-dir=out", &["find=a.Late"]);
    assert_eq!(entries(&program, "out").lines().count(), 8 * 3000 + 2);
    assert_eq!(names_in(&program.path("out")), ["reachability-metadata.json"]);
}

#[test]
fn bad_input_stops_the_jvm_before_the_program_runs() {
    let program = scripted();
    write(&program.path("broken/reachability-metadata.json"), "{\n  \"reflection\": [,]}");
    write(&program.path("stars.json"), r#"{"rules": [{"includeClasses": "a.*b"}]}"#);
    for (options, message) in [
        ("config-output-dir=out,colour", "the option colour is unknown"),
        ("config-output-dir=", "config-output-dir needs a value"),
        ("config-output-dir=a,config-merge-dir=b", "give only one of"),
        ("config-output-dir=out,config-write-period-secs=0", "is a whole number from 1"),
        ("config-output-dir=user.json/out", "cannot make the folder"),
        ("config-merge-dir=broken", "broken/reachability-metadata.json: expected value at line 2"),
        ("config-output-dir=out,caller-filter-file=absent.json", "cannot read absent.json"),
        ("config-output-dir=out,access-filter-file=stars.json", "stars.json: in `a.*b`"),
    ] {
        let outcome = run(program.with_agent(options).args(["app.Scripted", "halt"]));
        assert!(outcome.status.code() == Some(1) && outcome.stderr.contains(message), "{options}: {}", outcome.stderr);
    }
    for (subcommand, arguments, message) in [
        ("agent", "--output-dir broken -- ./absent", "cannot run ./absent"),
        ("configure", "generate --input-dir=absent --output-dir=out", "cannot read the folder absent"),
        (
            "configure",
            "generate-conditional --user-code-filter=user.json --input-dir=broken --output-dir=out",
            "fix: run the agent",
        ),
    ] {
        let outcome = run(program.rimage(subcommand).args(arguments.split(' ')));
        assert!(!outcome.status.success() && outcome.stderr.contains(message), "{arguments}: {}", outcome.stderr);
    }
    assert!(!program.path("out").exists() && program.path("broken/reachability-metadata.json").exists());
}
