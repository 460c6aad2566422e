//! Damages every text format, and the replies of name servers.

use std::fs;

use rimage_metadata::{Entry, Metadata};
use rimage_recording::{Facts, Filter};
use rimage_target::Target;
use rimage_testkit::{compile, jdk, root, write};

use crate::capped_rimage;
use crate::mutation::{for_mutants, is_accepted};

const METADATA: [(&str, &str); 5] = [
    (
        "reachability-metadata.json",
        r#"{"reflection":[{"condition":{"typeReached":"a.B"},"type":"a.C[]","fields":[{"name":"f"}],
        "methods":[{"name":"<init>","parameterTypes":["int","[Lé.D;"]}]},{"type":{"proxy":["a.I"]}}],
        "resources":[{"glob":"a/**/*.t\\*t","module":"m"},{"bundle":"m:a.Texts"}]}"#,
    ),
    ("reflect-config.json", r#"[{"name":"[[La.B$C;","allDeclaredFields":true,"queriedMethods":[{"name":"m"}]}]"#),
    (
        "resource-config.json",
        r#"{"resources":{"includes":[{"pattern":"m:\\Qa.b\\E(c|[d-f]+)*"}]},"bundles":[{"name":"é"}]}"#,
    ),
    ("proxy-config.json", r#"[["a.I","b.J"],{"interfaces":["c.K"]}]"#),
    ("serialization-config.json", r#"{"types":[{"name":"a.B"}],"lambdaCapturingTypes":[{"name":"c.D"}]}"#),
];

#[test]
fn damaged_metadata_is_read_or_refused_by_the_build_and_by_the_agent() {
    for (kind, sample) in METADATA {
        for_mutants(sample.as_bytes(), 1000, |bytes| {
            let mut facts = Facts::default();
            if is_accepted(facts.read(kind, "file.json", bytes), "file.json") {
                // The agent must be able to read whatever it writes.
                Facts::default().read(METADATA[0].0, "written", facts.to_json().as_bytes()).unwrap();
            }
            let mut metadata = Metadata::default();
            let outcome = metadata.read(kind, "file.json", bytes);
            for (_, entry) in &metadata.entries {
                if let Entry::Resources { pattern, .. } = entry {
                    pattern.matches("a/b/c.txt");
                }
            }
            is_accepted(outcome, "file.json")
        });
    }
}

#[test]
fn a_damaged_filter_is_read_or_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("filter.json");
    let sample = r#"{"rules":[{"excludeClasses":"é.**"},{"includeClasses":"a.*"}],"regexRules":[{"excludeClasses":".*\\$G[0-9]+"}]}"#;
    for_mutants(sample.as_bytes(), 1000, |bytes| {
        write(&path, bytes);
        is_accepted(Filter::read(&[&path]).map(|filter| filter.decide("a.B")), "filter.json")
    });
}

#[test]
fn a_damaged_target_spec_is_refused_or_survives_embedding() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("spec.json");
    for sample in [
        "docs/examples/raspberry-pi-3.json",
        "targets/aarch64-unknown-none.json",
        "targets/x86_64-unknown-linux-none.json",
    ] {
        for_mutants(&fs::read(root().join(sample)).unwrap(), 1000, |bytes| {
            write(&path, bytes);
            let embed =
                |target: Target| assert_eq!(Target::from_embedded(&target.to_embedded()).unwrap().board, target.board);
            is_accepted(Target::find(path.to_str().unwrap()).map(embed), "spec.json")
        });
    }
}

#[test]
fn a_damaged_profile_is_added_or_refused() {
    let sample = "rimage-profile\t1\nmethod\tA.b()V\t1f\t18446744073709551615\t0\ncall\tC\t2\tD\t1\ncall\nend\n";
    let mut sum = rimage_opt::Profile::default();
    for_mutants(sample.as_bytes(), 5000, |bytes| sum.add(&String::from_utf8_lossy(bytes)).is_ok());
}

/// Only the `rimage` command parses these formats, so this test runs the command.
#[test]
fn damaged_options_are_listed_or_refused() {
    let folder = tempfile::tempdir().unwrap();
    rimage_testkit::copy_folder(&compile(&[("A", "class A { void main() {} }")], &[]), &folder.path().join("classes"));
    let samples = [
        (
            "classes/META-INF/native-image/a/native-image.properties",
            "Args = -Da=${.}\\u00e9 -R:MaxHeapSize=64m \\\n -ea:a... -H:IncludeResources=a.*\nJavaArgs: -Db=c\n",
        ),
        ("options", "-Da='b \\\"é' # note\n-R:StackSize=1m -Os\r\n-H:+ReportExceptionStackTraces \"-Vx=\\\n y\""),
    ];
    for (file, sample) in samples {
        samples.iter().for_each(|(file, sample)| write(&folder.path().join(file), sample));
        for_mutants(sample.as_bytes(), 60, |bytes| {
            write(&folder.path().join(file), bytes);
            let run =
                capped_rimage(folder.path()).args(["build", "--dry-run", "classes", "@options"]).output().unwrap();
            let errors = String::from_utf8_lossy(&run.stderr);
            assert!(
                run.status.success() || matches!(run.status.code(), Some(1 | 2)) && errors.contains("error: "),
                "{errors}"
            );
            run.status.success()
        });
    }
}

/// The runtime's parser is plain Java, and so runs on HotSpot. No socket is involved.
#[test]
fn a_damaged_reply_of_a_name_server_gives_only_well_formed_answers() {
    let read = |path: &str| fs::read_to_string(root().join(path)).unwrap();
    let parser = read("rt-posix/linux/java/DnsQuery.java");
    // This stands in for the class that opens sockets.
    let resolver =
        "package rimage.rt.posix.net; public class Resolver { public static long randomBits() { return 0x1234; } }";
    let test = include_str!("DamagedReplies.java");
    let classes = compile(&[("DnsQuery", &parser), ("Resolver", resolver), ("DamagedReplies", test)], &[]);
    let run = jdk().tool("java").arg("-cp").arg(classes).arg("rimage.rt.linux.DamagedReplies").output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
}
