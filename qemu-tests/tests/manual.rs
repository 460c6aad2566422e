//! Runs the `sh` blocks of the README and of the manual, each page in a project of its own.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use libtest_mimic::{Arguments, Trial};
use qemu_tests::{compile, copy_folder, jdk, rimage, run, write, write_jar};

/// Each page, and whether only the full run includes it. The others' commands need more than [`project`] has.
const PAGES: [(&str, bool); 14] = [
    ("README.md", false),
    ("docs/guides/install.md", false),
    ("docs/guides/agent.md", true),
    ("docs/guides/bare-metal.md", true),
    ("docs/guides/debugging.md", true),
    ("docs/guides/macos.md", true),
    ("docs/guides/migrating.md", true),
    ("docs/guides/monitoring.md", true),
    ("docs/guides/native-code.md", true),
    ("docs/reference/agent.md", true),
    ("docs/reference/modules.md", true),
    ("docs/reference/performance.md", true),
    ("docs/reference/targets.md", true),
    ("docs/reference/usage.md", true),
];

/// Lines that start so are left to `cargo xtask dist --check` and to `build_tools.rs`.
const SKIPPED: [&str; 3] = ["cargo ", "mvn ", "tar "];

fn main() {
    let trial = |(page, is_long): (&'static str, bool)| {
        let test = move || {
            run_page(page);
            Ok(())
        };
        Trial::test(format!("commands_of/{page}"), test).with_ignored_flag(is_long)
    };
    libtest_mimic::run(&Arguments::from_args(), PAGES.map(trial).into()).exit();
}

/// The files that the pages speak of.
fn project(folder: &Path) {
    let main = r#"public class Main { public static void main(String[] args) { System.out.println("hello"); } }"#;
    let packaged = format!("package com.acme; {main}");
    write(&folder.join("Main.java"), main);
    write(&folder.join("src/com/acme/Main.java"), &packaged);
    write(&folder.join("src/module-info.java"), "module com.acme.app {}");
    write(&folder.join("board.json"), r#"{"inherits": "aarch64-unknown-none", "ram-size": "8m"}"#);
    write(&folder.join("library.json"), r#"{"rules": [{"includeClasses": "com.acme.**"}]}"#);

    let classes = folder.join("classes");
    copy_folder(&compile(&[("Main", main), ("com/acme/Main", &packaged)], &[]), &classes);
    write(&classes.join("META-INF/MANIFEST.MF"), "Main-Class: com.acme.Main\n");
    ["app.jar", "tests.jar", "lib/library.jar"].iter().for_each(|jar| write_jar(&folder.join(jar), &classes));
}

fn modules(folder: &Path) {
    let main = "package com.acme; public class Main { public static void main(String[] args) {} }";
    let app = compile(&[("module-info", "module com.acme.app {}"), ("com/acme/Main", main)], &[]);
    copy_folder(&compile(&[("module-info", "module com.acme.lib {}")], &[]), &folder.join("mods/lib"));
    let mut jar = jdk().tool("jar");
    jar.current_dir(folder).args(["--create", "--file=mods/app.jar", "--main-class=com.acme.Main", "-C"]);
    run(jar.arg(app).arg(".")).succeeded();
}

fn run_page(page: &str) {
    let text = fs::read_to_string(rimage_testkit::root().join(page)).unwrap();
    let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let lines = blocks.flat_map(str::lines).filter(|line| !SKIPPED.iter().any(|start| line.starts_with(start)));
    let script = lines.collect::<Vec<_>>().join("\n");
    assert!(script.contains("rimage "));

    let folder = tempfile::tempdir().unwrap();
    project(folder.path());
    // A source whose first line is a comment with a file's name is saved under that name.
    for block in text.split("```").skip(1).step_by(2) {
        if let Some(source) = block.strip_prefix("java\n").or(block.strip_prefix("c\n"))
            && let Some(name) = source.lines().next().and_then(|line| line.strip_prefix("// "))
            && !name.contains(' ')
        {
            write(&folder.path().join(name), source);
        }
    }
    if script.contains("mods") {
        modules(folder.path());
    }
    let tools = [Path::new(rimage("").get_program()).with_file_name(""), jdk().home().join("bin")];
    let path = env::var_os("PATH").unwrap();
    let home = env::home_dir().unwrap();
    let mut shell = Command::new("bash");
    shell.args(["-euxo", "pipefail", "-c", &script]).current_dir(&folder);
    shell.env("PATH", env::join_paths(tools.into_iter().chain(env::split_paths(&path))).unwrap());
    // What a page puts into the home folder stays in the project, and nothing can be downloaded.
    shell.env("HOME", folder.path()).env("RIMAGE_CACHE", rimage_jdk::cache_folder("").unwrap());
    shell.env("RIMAGE_JDK", jdk().home()).env("RIMAGE_ADOPTIUM_API", "file:///none");
    for (variable, default) in [("RUSTUP_HOME", ".rustup"), ("CARGO_HOME", ".cargo")] {
        shell.env(variable, env::var_os(variable).unwrap_or_else(|| home.join(default).into()));
    }
    let outcome = run(&mut shell).succeeded();
    assert!(!outcome.text().contains("FAILED"), "{}", outcome.text());
}
