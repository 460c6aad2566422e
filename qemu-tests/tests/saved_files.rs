//! Files as people save them give the same image, or an error that names the cause.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;
use std::process::Command;

use qemu_tests::{Outcome, compile, hotspot, rimage, run, write};
use rimage_target::Target;
use zip::write::SimpleFileOptions;

/// What it prints depends on each kind of file.
const MAIN: &str = r#"
    public class Main implements Runnable {
        public void run() { System.out.println("provided"); }

        public static void main(String[] args) throws Exception {
            java.util.ServiceLoader.load(Runnable.class).forEach(Runnable::run);
            System.out.println(Class.forName(args[0]).getDeclaredField(args[1]).getName());
            System.out.println(System.getProperty("jar") + " " + System.getProperty("file"));
            System.out.println(new String(Main.class.getResourceAsStream("twice").readAllBytes()));
        }
    }
    class Reflected { int field; }"#;

const MANIFEST: &str = "META-INF/MANIFEST.MF";
const TEXTS: [(&str, &str); 4] = [
    (MANIFEST, "Main-Class: Ma\n in\n"),
    ("META-INF/services/java.lang.Runnable", "Main\n# a note\n"),
    ("META-INF/native-image/a/native-image.properties", "Args = -Ob \\\n  -Djar=one\n"),
    (
        "META-INF/native-image/a/reflect-config.json",
        "[\n{\"name\": \"Reflected\", \"fields\": [{\"name\": \"field\"}]}]\n",
    ),
];
const LAUNCH_SCRIPT: &[u8] = b"#!/bin/sh\nexec java -jar \"$0\" \"$@\"\n";

type Saving = fn(&str) -> Vec<u8>;

fn plain(text: &str) -> Vec<u8> {
    text.into()
}

fn as_notepad(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).into()
}

fn as_powershell(text: &str) -> Vec<u8> {
    str::from_utf8(&as_notepad(text)).unwrap().encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn entries(save: Saving) -> Vec<(String, Vec<u8>)> {
    let classes = compile(&[("Main", MAIN)], &[]);
    let classes = ["Main.class", "Reflected.class"].map(|name| (name, fs::read(classes.join(name)).unwrap()));
    let all = TEXTS.map(|(name, text)| (name, save(text))).into_iter().chain(classes).chain([("twice", plain("last"))]);
    all.map(|(name, bytes)| (name.to_owned(), bytes)).collect()
}

/// Its offsets count the prefix.
fn jar(prefix: &[u8], entries: &[(String, Vec<u8>)], is_zip64: bool) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    file.write_all(prefix).unwrap();
    let mut jar = zip::ZipWriter::new(file);
    for (name, bytes) in entries {
        jar.start_file(name, SimpleFileOptions::default().large_file(is_zip64)).unwrap();
        jar.write_all(bytes).unwrap();
    }
    // So many entries need the larger directory.
    for index in (0..0x10000).filter(|_| is_zip64) {
        jar.add_directory(index.to_string(), SimpleFileOptions::default()).unwrap();
    }
    jar.finish().unwrap().into_inner()
}

/// The writer refuses duplicates, so an earlier entry gets its name afterwards.
fn jar_with_duplicate(entries: Vec<(String, Vec<u8>)>) -> Vec<u8> {
    let mut bytes = jar(&[], &[vec![("TWICE".into(), plain("first"))], entries].concat(), false);
    while let Some(at) = bytes.windows(5).position(|window| window == b"TWICE") {
        bytes[at..][..5].make_ascii_lowercase();
    }
    bytes
}

fn in_c_locale(folder: &Path, line: &str) -> Outcome {
    let mut words = line.split(' ');
    run(rimage(words.next().unwrap()).current_dir(folder).env("LC_ALL", "C").args(words))
}

#[track_caller]
fn assert_fails(outcome: Outcome, parts: &[&str]) {
    assert!(!outcome.status.success() && parts.iter().all(|part| outcome.stderr.contains(part)), "{}", outcome.stderr);
}

#[test]
fn every_way_to_save_the_inputs_gives_the_same_image() {
    let top = tempfile::tempdir().unwrap();
    let build = |folder: &str, save: Saving, jar: Vec<u8>| {
        let folder = top.path().join(folder);
        write(&folder.join("app.jar"), jar);
        write(
            &folder.join("spec.json"),
            save(&format!("{{\n\"inherits\": \"{}\"\n}}\n", Target::host().unwrap().name)),
        );
        write(&folder.join("options"), save("--target spec.json\n-Dfile=two # a note\napp.jar\n"));
        in_c_locale(&folder, "build @options").succeeded();
        fs::read(folder.join("app")).unwrap()
    };
    let expected = build("plain", plain, jar(&[], &entries(plain), false));
    let printed = run(Command::new(top.path().join("plain/app")).args(["Reflected", "field"])).succeeded();
    assert_eq!(printed.text(), "provided\nfield\nnull two\nlast\n");

    let duplicated = [LAUNCH_SCRIPT, &jar_with_duplicate(entries(as_notepad))].concat();
    assert!(build("my Übung 日本", as_notepad, duplicated) == expected);
    assert!(build("100% a+b #1", as_powershell, jar(LAUNCH_SCRIPT, &entries(as_powershell), true)) == expected);
}

#[test]
fn the_last_duplicate_counts_on_hotspot_too_and_a_manifest_may_be_in_lower_case() {
    let (folder, mut entries) = (tempfile::tempdir().unwrap(), entries(plain));
    entries[0].0.make_ascii_lowercase();
    write(&folder.path().join("app.jar"), jar_with_duplicate(entries));
    let printed =
        run(hotspot().current_dir(&folder).args(["-cp", "app.jar", "Main", "Reflected", "field"])).succeeded();
    assert!(printed.text().ends_with("last\n"));
    in_c_locale(folder.path(), "build --dry-run app.jar").succeeded();
}

#[test]
fn a_source_may_lie_in_any_folder_and_must_be_plain_utf8() {
    let folder = tempfile::Builder::new().prefix("my Übung").tempdir().unwrap();
    let main = "package app;\nclass Main { void main() { new Größe(); } }\n";
    write(&folder.path().join("app/Größe.java"), "package app;\r\nclass Größe {}\r\n");
    write(&folder.path().join("app/Main.java"), main.replace('\n', "\r\n"));
    in_c_locale(folder.path(), "build --dry-run app/Main.java").succeeded();
    for save in [as_notepad as Saving, as_powershell] {
        write(&folder.path().join("app/Main.java"), save(main));
        assert_fails(in_c_locale(folder.path(), "build app/Main.java"), &["Main.java:1", "without a byte order mark"]);
    }
}

#[test]
fn an_encoding_that_is_not_read_is_named() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder.path().join("options"), b"-Ob\n-Dname=caf\xe9\n");
    assert_fails(in_c_locale(folder.path(), "build @options"), &["options", "line 2 is not UTF-8"]);

    let filter = |save: Saving| {
        write(&folder.path().join("filter"), save("{\n\"rules\": [{\"excludeClasses\": \"Reflected\"}]}\n"));
        write(&folder.path().join("in/reflect-config.json"), as_notepad(TEXTS[3].1));
        in_c_locale(folder.path(), "configure generate --input-dir=in --access-filter-file=filter --output-dir=out")
    };
    filter(as_notepad).succeeded();
    assert!(!fs::read_to_string(folder.path().join("out/reachability-metadata.json")).unwrap().contains("Reflected"));
    assert_fails(filter(as_powershell), &["filter", "UTF-16"]);
}

#[test]
fn a_spring_boot_jar_is_unpacked() {
    let (folder, inner) = (tempfile::tempdir().unwrap(), entries(plain));
    let manifest = "Main-Class: org.springframework.boot.loader.launch.JarLauncher\nStart-Class: Main\n";
    let outer = [
        (MANIFEST.into(), plain(manifest)),
        ("BOOT-INF/classes/Main.class".into(), inner[TEXTS.len()].1.clone()),
        ("BOOT-INF/lib/library.jar".into(), jar(&[], &inner[1..], false)),
    ];
    write(&folder.path().join("app.jar"), jar(&[], &outer, false));
    in_c_locale(folder.path(), "build app.jar").succeeded();
    let outcome = in_c_locale(folder.path(), "exec app Reflected field");
    assert!(outcome.text().starts_with("provided\nfield\n"), "{}{}", outcome.text(), outcome.stderr);
}
