//! Real libraries, unmodified and pinned. Maven fetches each once, into `target/jars`.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;

use crate::{run, target_folder};

const COPY: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy";

pub const GSON: &[&str] = &["com.google.code.gson:gson:2.13.1"];
pub const GUAVA: &[&str] = &["com.google.guava:guava:33.5.0-jre", "com.google.guava:failureaccess:1.0.3"];
pub const H2: &[&str] = &["com.h2database:h2:2.3.232"];
pub const JACKSON: &[&str] = &[
    "com.fasterxml.jackson.core:jackson-databind:2.22.4",
    "com.fasterxml.jackson.core:jackson-core:2.22.4",
    "com.fasterxml.jackson.core:jackson-annotations:2.22",
];
pub const LOGBACK: &[&str] =
    &["ch.qos.logback:logback-classic:1.5.38", "ch.qos.logback:logback-core:1.5.38", "org.slf4j:slf4j-api:2.0.17"];
pub const PICOCLI: &[&str] = &["info.picocli:picocli:4.7.7"];

/// The jars of these artifacts, joined by `:`.
pub fn class_path(artifacts: &[&str]) -> String {
    artifacts.iter().map(|artifact| jar(artifact).display().to_string()).collect::<Vec<_>>().join(":")
}

fn jar(artifact: &str) -> PathBuf {
    static MAVEN: Mutex<()> = Mutex::new(());
    let _alone = MAVEN.lock();
    let folder = target_folder().join("jars");
    let jar = folder.join(artifact.split(':').skip(1).collect::<Vec<_>>().join("-") + ".jar");
    if !jar.is_file() {
        let mut maven = Command::new("mvn");
        maven.args(["--batch-mode", "--quiet", "--strict-checksums", COPY, &format!("-Dartifact={artifact}")]);
        let outcome = run(maven.arg(format!("-DoutputDirectory={}", folder.display())));
        assert!(outcome.status.success(), "Maven cannot fetch {artifact}:\n{}{}", outcome.text(), outcome.stderr);
    }
    jar
}
