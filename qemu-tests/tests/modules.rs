//! The module system, against HotSpot with the same options.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use expect_test::expect;
use libtest_mimic::{Arguments, Trial};
use qemu_tests::{Outcome, compile, compile_fixture, copy_folder, hotspot, jdk, rimage, run, write, write_jar};
use tempfile::TempDir;

macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        [$(Trial::test(stringify!($test), || {
            $test();
            Ok(())
        })),*]
    };
}

fn main() {
    let quick = trials![
        modules_keep_to_themselves_what_they_do_not_declare,
        the_class_path_uses_added_modules_within_a_limit,
        what_cannot_be_resolved_is_an_error,
        the_runtime_needs_other_modules_only_in_its_support_for_them,
    ];
    let slow = trials![
        options_widen_what_modules_declare,
        a_tree_of_sources_may_be_a_module,
        a_module_of_the_jdk_may_be_the_program,
        a_jdk_of_only_java_base_is_enough,
    ];
    let trials = quick.into_iter().chain(slow.map(|trial| trial.with_ignored_flag(true)));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

/// Modules in the folder `mods`, and a class path in `loose`.
struct Project(TempDir);

impl Project {
    fn empty() -> Project {
        Project(tempfile::Builder::new().prefix("módulos y más").tempdir().unwrap())
    }

    fn new() -> Project {
        let project = Project::empty();
        let text = |path: &Path| path.display().to_string();
        let lib = text(&compile_fixture("modules/lib", &["--module-version=1.2"]));
        let spare = text(&compile_fixture("modules/spare", &[]));
        let plain = compile_fixture("modules/plain", &["-cp", &lib]);
        let loose = text(&compile_fixture("modules/loose", &["-cp", &lib]));
        let plugin = text(&compile_fixture("modules/plugin", &["-p", &lib]));
        // The name of an automatic module comes from its jar's, and the folder of classes is the same in each run.
        let plain_jar = plain.with_extension("jars").join("plain-tools-0.3.jar");
        let staged = project.path("plain");
        copy_folder(&plain, &staged);
        write(&staged.join("META-INF/services/lib.Shape"), "plain.Plain");
        write_jar(&project.path("mods/plain-tools-0.3.jar"), &staged);
        write_jar(&plain_jar, &staged);
        let module_path = format!("{lib}:{spare}:{}", plain_jar.display());
        let rights = "--add-exports=acme.lib/lib.hidden=acme.app --add-modules=java.logging \
            --add-reads=acme.app=ALL-UNNAMED,java.logging";
        let options: Vec<&str> = ["-p", &module_path, "-cp", &loose].into_iter().chain(rights.split(' ')).collect();
        let app = text(&compile_fixture("modules/app", &options));

        let folders =
            [(lib, "lib"), (spare, "mods/spare"), (plugin, "mods/plugin"), (app, "mods/app"), (loose, "loose")];
        folders.iter().for_each(|(classes, folder)| copy_folder(classes.as_ref(), &project.path(folder)));
        for file in
            ["lib/lib/hidden/data.txt", "lib/lib/opened/data.txt", "lib/top.txt", "mods/app/top.txt", "loose/top.txt"]
        {
            write(&project.path(file), file);
        }
        write(&project.path("lib/lib/hidden/Texts.properties"), "greeting=hello");
        write(&project.path("loose/META-INF/services/lib.Shape"), "loose.Loose\nlib.hidden.Square\n");
        let metadata = r#"{"resources": [{"module": "acme.lib", "glob": "lib/**/*.txt"}, {"glob": "top.txt"}]}"#;
        write(&project.path("lib/META-INF/native-image/reachability-metadata.json"), metadata);
        write_jar(&project.path("mods/lib.jar"), &project.path("lib"));
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn build(&self, options: &str) -> Outcome {
        run(rimage("build").current_dir(&self.0).args(["-Ob", "-o", "image"]).args(options.split_whitespace()))
    }

    /// Gives what both print, and the build's log.
    #[track_caller]
    fn compare(&self, options: &str, arguments: &[&str]) -> (String, String) {
        let log = self.build(options).succeeded().stderr;
        let expected = run(hotspot().current_dir(&self.0).args(options.split_whitespace()).args(arguments));
        run(Command::new(self.path("image")).current_dir(&self.0).args(arguments)).assert_same_as(&expected);
        (expected.text().to_owned(), log)
    }

    /// A module without classes, but for one in each package that is named.
    fn module(&self, folder: &str, declaration: &str, packages: &[&str], options: &[&str]) {
        let classes: Vec<_> =
            packages.iter().map(|name| (format!("{name}/C"), format!("package {name}; class C {{}}"))).collect();
        let sources = classes.iter().map(|(name, text)| (name.as_str(), text.as_str()));
        let sources: Vec<_> = sources.chain([("module-info", declaration)]).collect();
        copy_folder(&compile(&sources, options), &self.path(folder));
    }
}

fn modules_keep_to_themselves_what_they_do_not_declare() {
    let (text, _) = Project::new().compare("-p mods -cp loose -m acme.app/app.Main", &[]);
    let parts =
        ["does not export lib.hidden to module acme.app", "does not read", "encapsulated: null", "bundle: hello"];
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
}

fn options_widen_what_modules_declare() {
    let options = "-p mods -cp loose --add-modules acme.spare,java.logging --add-exports acme.lib/lib.hidden=acme.app \
        --add-opens=acme.lib/lib=acme.app,absent --add-opens acme.lib/lib.hidden=acme.app --add-opens acme.lib/none=acme.app \
        --add-reads acme.app=ALL-UNNAMED,java.logging --enable-native-access=acme.lib -m acme.app/app.Main";
    let project = Project::new();
    let log = project.build(options).succeeded().stderr;
    assert!(log.contains("unknown module absent") && log.contains("package none not in acme.lib"), "{log}");
    let expected = run(hotspot().current_dir(&project.0).args(options.split_whitespace()));
    run(&mut Command::new(project.path("image"))).assert_same_as(&expected);
    assert!(["heir: square", "closed: 7", "spare: spare"].iter().all(|part| expected.text().contains(part)));
}

fn the_class_path_uses_added_modules_within_a_limit() {
    let options = "-p mods --add-modules acme.lib --limit-modules java.base -cp loose loose.Loose";
    let (text, _) = Project::new().compare(options, &[]);
    assert!(text.contains("square\nloose\n") && text.contains("NoClassDefFoundError: java/sql"), "{text}");
}

fn what_cannot_be_resolved_is_an_error() {
    let project = Project::empty();
    project.module("alone/a", "module a {}", &["shared"], &[]);
    let alone = compile(&[("module-info", "module a {}")], &[]);
    project.module("needy/b", "module b { requires a; }", &[], &["-p", alone.to_str().unwrap()]);
    let lone_b = compile(&[("module-info", "module b {}")], &[]);
    project.module("cycle/a", "module a { requires b; }", &[], &["-p", lone_b.to_str().unwrap()]);
    project.module("split/c", "module c {}", &["shared"], &[]);
    let cases = [
        ("-p needy -m b/x.Y", "Module a not found, required by b"),
        ("-p needy:cycle -m b/x.Y", "Cycle detected: "),
        ("-p alone:split --add-modules ALL-MODULE-PATH -m a/x.Y", "Package shared in both module a and module c"),
        ("-p alone -m a", "the module a has no main class"),
        ("-p alone -m a/java.lang.String", "java.lang.String is not in the module a"),
    ];
    for (options, message) in cases {
        let Outcome { status, stderr, .. } = project.build(options);
        assert!(status.code() == Some(1) && stderr.contains(message) && stderr.contains("fix:"), "{stderr}");
    }
}

fn a_tree_of_sources_may_be_a_module() {
    let project = Project::empty();
    write(&project.path("src/module-info.java"), "/* module other { */ module tree { exports extra; }");
    write(&project.path("src/extra/Extra.java"), "package extra; public class Extra {}");
    write(
        &project.path("src/p/Main.java"),
        "package p; class Main { void main() { IO.println(getClass().getModule()); } }",
    );
    assert_eq!(project.compare("src/p/Main.java", &[]).0, "module tree\n");
}

fn a_module_of_the_jdk_may_be_the_program() {
    let project = Project::empty();
    write(&project.path("files/note.txt"), "noted");
    write_jar(&project.path("notes.jar"), &project.path("files"));
    assert_eq!(project.compare("-m jdk.jartool", &["tf", "notes.jar"]).0, "note.txt\n");
}

fn a_jdk_of_only_java_base_is_enough() {
    let project = Project::empty();
    run(jdk().tool("jlink").args(["--add-modules", "java.base", "--output"]).arg(project.path("jdk"))).succeeded();
    copy_folder(&compile_fixture("modules/base", &[]), &project.path("classes"));
    project.compare("--limit-modules java.base -cp classes Base", &[]);
    project.build("--jdk jdk -cp classes Base").succeeded();
    let expected =
        run(Command::new(project.path("jdk/bin/java")).current_dir(&project.0).args(["-cp", "classes", "Base"]));
    run(&mut Command::new(project.path("image"))).assert_same_as(&expected);
    assert!(expected.text().starts_with("[module java.base]\n1,234.50\n"), "{}", expected.text());
}

/// A class may be added here only if no code of `java.base` can come to it without that module.
fn the_runtime_needs_other_modules_only_in_its_support_for_them() {
    let mut jdeps = jdk().tool("jdeps");
    jdeps.args(["-J-XX:TieredStopAtLevel=1", "-verbose:class"]).arg(rimage_testkit::runtime());
    let (listing, mut needs) = (run(&mut jdeps).succeeded(), BTreeSet::new());
    for line in listing.text().lines().filter(|line| line.starts_with(' ')) {
        let words: Vec<&str> = line.split_whitespace().collect();
        let module = words[words.len() - 1].trim_matches(['(', ')']);
        if module != "java.base" && jdk().modules().iter().any(|known| known == module) {
            let class = words[0].split('$').next().unwrap();
            // These packages exist only for that module.
            let user = if module == "java.desktop" { class.rsplit_once('.').unwrap().0 } else { class };
            needs.insert(format!("{user} {module}\n"));
        }
    }
    expect![[r#"
        rimage.rt.awt java.desktop
        rimage.rt.awt.ImageToolkit java.datatransfer
        rimage.rt.fonts java.desktop
        rimage.rt.icc java.desktop
        rimage.rt.java2d java.desktop
        rimage.rt.jfr.BuiltIn jdk.jfr
        rimage.rt.jfr.Entry jdk.jfr
        rimage.rt.jfr.EventClass jdk.jfr
        rimage.rt.jfr.Journal jdk.jfr
        rimage.rt.jfr.Library jdk.jfr
        rimage.rt.jfr.Periodic jdk.jfr
        rimage.rt.jfr.Recorder jdk.jfr
        rimage.rt.jfr.RecorderOptions jdk.jfr
        rimage.rt.jfr.Target_JVM jdk.jfr
        rimage.rt.jfr.ThreadEvents jdk.jfr
        rimage.rt.jpeg java.desktop
        rimage.rt.logging.Loggers java.logging
        rimage.rt.management.Collectors java.management
        rimage.rt.management.Collectors jdk.management
        rimage.rt.management.Heap java.management
        rimage.rt.management.Machine jdk.management
        rimage.rt.management.ThreadBean java.management
        rimage.rt.net.NetworkSetup jdk.net
        rimage.rt.posix.net.Target_ExtendedOptions jdk.net
        rimage.rt.remote.RemoteCalls java.management.rmi
        rimage.rt.remote.RemoteCalls java.rmi
    "#]]
    .assert_eq(&needs.into_iter().collect::<String>());
}
