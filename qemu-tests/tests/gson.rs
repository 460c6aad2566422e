//! A command-line program over the unmodified Gson jar, which Maven fetches.

use std::path::PathBuf;
use std::process::Command;

use libtest_mimic::{Arguments, Trial};
use qemu_tests::{Image, compile_fixture, hotspot, run, target_folder, write};
use rimage_target::Target;

const VERSION: &str = "2.13.1";
const COPY: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy";

fn main() {
    // It needs the network once, so only the full run includes it.
    let trial = Trial::test("gson", || {
        pretty_prints_as_on_hotspot();
        Ok(())
    });
    libtest_mimic::run(&Arguments::from_args(), vec![trial.with_ignored_flag(true)]).exit();
}

fn pretty_prints_as_on_hotspot() {
    let jar = gson_jar().display().to_string();
    let class_path = format!("{}:{jar}", compile_fixture("gson", &["-cp", &jar]).display());
    let folder = tempfile::tempdir().unwrap();
    let (whole, cut) = (folder.path().join("large file.json"), folder.path().join("cut.json"));
    let document = document();
    assert!(document.len() > 4_000_000);
    write(&whole, &document);
    write(&cut, &document.as_bytes()[..50_000]);
    let expected = [whole, cut].map(|file| (run(hotspot().args(["-cp", &class_path, "PrettyPrint"]).arg(&file)), file));
    assert_eq!(expected.each_ref().map(|(outcome, _)| outcome.status.code()), [Some(0), Some(2)]);

    for target in Target::built_in() {
        let image = Image::build(["-cp", &class_path, "PrettyPrint", "--target", &target.name]);
        for (expected, file) in &expected {
            let outcome = run(image.command().arg(file));
            outcome.assert_same_as(expected);
            assert_eq!(outcome.stderr, expected.stderr);
        }
    }
}

fn gson_jar() -> PathBuf {
    let folder = target_folder().join("jars");
    let jar = folder.join(format!("gson-{VERSION}.jar"));
    if !jar.is_file() {
        let mut maven = Command::new("mvn");
        maven.args(["--batch-mode", "--quiet", "--strict-checksums", COPY]);
        maven.arg(format!("-Dartifact=com.google.code.gson:gson:{VERSION}"));
        let outcome = run(maven.arg(format!("-DoutputDirectory={}", folder.display())));
        assert!(outcome.status.success(), "Maven cannot fetch Gson:\n{}{}", outcome.text(), outcome.stderr);
    }
    jar
}

/// Every kind of value, escape and number, with characters of every UTF-8 length.
fn document() -> String {
    let record = |n: u64| {
        let noise = n.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        format!(
            r#"{{"id":{n},"big":-{noise}{n},"ratio":{}.{:03}e{},"text":"naïve € 😀 \"{noise:x}\"\n\t\\ \u{:04x}\u2028",
                "flags":[{},null,[],{{}}],"nested":{{"ключ":[{},[{}.5]]}}}}"#,
            noise % 97,
            noise % 1000,
            (noise % 41) as i64 - 20,
            noise % 0x250,
            noise.is_multiple_of(3),
            noise >> 40,
            n % 7,
        )
    };
    format!("[{}]", (1..=25_000).map(record).collect::<Vec<_>>().join(",\r\n"))
}
