//! Real libraries, unmodified and pinned. Maven fetches each once, into `target/jars`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use crate::{run, target_folder, write};

const COPY: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy";

pub const CLOJURE: &[&str] =
    &["org.clojure:clojure:1.12.0", "org.clojure:spec.alpha:0.5.238", "org.clojure:core.specs.alpha:0.4.74"];
/// The published tests come first. They also need [`JUNIT_5`].
pub const COMMONS_COLLECTIONS_TESTS: &[&str] = &[
    "org.apache.commons:commons-collections4:4.5.0:jar:tests",
    "org.apache.commons:commons-collections4:4.5.0",
    "org.apache.commons:commons-lang3:3.18.0",
    "commons-io:commons-io:2.20.0",
    "commons-codec:commons-codec:1.18.0",
    "org.easymock:easymock:5.6.0",
    "org.objenesis:objenesis:3.4",
    "net.bytebuddy:byte-buddy:1.17.6",
    "com.google.guava:guava:33.5.0-jre",
    "com.google.guava:failureaccess:1.0.3",
    "com.google.guava:guava-testlib:33.5.0-jre",
    "junit:junit:4.13.2",
    "org.hamcrest:hamcrest-core:1.3",
];
/// As above. Mockito is left out, since it attaches an agent to the JVM, so the tests that mock fail on HotSpot too.
pub const COMMONS_IO_TESTS: &[&str] = &[
    "commons-io:commons-io:2.20.0:jar:tests",
    "commons-io:commons-io:2.20.0",
    "org.apache.commons:commons-lang3:3.18.0",
    "commons-codec:commons-codec:1.18.0",
    "org.junit-pioneer:junit-pioneer:1.9.1",
    "com.google.jimfs:jimfs:1.3.0",
    "com.google.guava:guava:33.5.0-jre",
    "com.google.guava:failureaccess:1.0.3",
];
/// An LDAP server and a Kerberos KDC.
pub const DIRECTORY_SERVERS: &[&str] = &[
    "org.apache.kerby:kerb-simplekdc:2.1.2",
    "org.apache.kerby:kerb-client:2.1.2",
    "org.apache.kerby:kerby-config:2.1.2",
    "org.slf4j:slf4j-api:1.7.36",
    "org.apache.kerby:kerb-core:2.1.2",
    "org.apache.kerby:kerby-pkix:2.1.2",
    "org.apache.kerby:kerby-asn1:2.1.2",
    "org.apache.kerby:kerby-util:2.1.2",
    "org.apache.kerby:kerb-common:2.1.2",
    "org.apache.kerby:kerb-crypto:2.1.2",
    "commons-io:commons-io:2.22.0",
    "org.apache.kerby:kerb-util:2.1.2",
    "org.apache.kerby:token-provider:2.1.2",
    "org.apache.kerby:kerb-admin:2.1.2",
    "org.apache.kerby:kerb-server:2.1.2",
    "org.apache.kerby:kerb-identity:2.1.2",
    "org.apache.kerby:kerby-xdr:2.1.2",
    "com.unboundid:unboundid-ldapsdk:7.0.6",
];
pub const GROOVY: &[&str] = &["org.apache.groovy:groovy:4.0.28"];
pub const GSON: &[&str] = &["com.google.code.gson:gson:2.13.1"];
pub const GUAVA: &[&str] = &["com.google.guava:guava:33.5.0-jre", "com.google.guava:failureaccess:1.0.3"];
pub const GUAVA_TESTLIB: &[&str] = &[
    "com.google.guava:guava-testlib:33.5.0-jre",
    "org.jspecify:jspecify:1.0.0",
    "junit:junit:4.13.2",
    "org.hamcrest:hamcrest-core:1.3",
];
pub const H2: &[&str] = &["com.h2database:h2:2.3.232"];
pub const JACKSON: &[&str] = &[
    "com.fasterxml.jackson.core:jackson-databind:2.22.4",
    "com.fasterxml.jackson.core:jackson-core:2.22.4",
    "com.fasterxml.jackson.core:jackson-annotations:2.22",
];
pub const JFREECHART: &[&str] = &["org.jfree:jfreechart:1.5.5"];
pub const JUNIT_4: &[&str] = &["junit:junit:4.13.2", "org.hamcrest:hamcrest-core:1.3"];
pub const JUNIT_5: &[&str] = &[
    "org.junit.jupiter:junit-jupiter:5.13.4",
    "org.junit.jupiter:junit-jupiter-api:5.13.4",
    "org.opentest4j:opentest4j:1.3.0",
    "org.junit.platform:junit-platform-commons:1.13.4",
    "org.junit.jupiter:junit-jupiter-params:5.13.4",
    "org.junit.jupiter:junit-jupiter-engine:5.13.4",
    "org.junit.platform:junit-platform-launcher:1.13.4",
    "org.junit.platform:junit-platform-engine:1.13.4",
    "org.apiguardian:apiguardian-api:1.1.2",
];
pub const KOTLIN: &[&str] =
    &["org.jetbrains.kotlin:kotlin-stdlib:2.2.21", "org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.10.2"];
/// It also needs [`KOTLIN`].
pub const KOTLIN_COMPILER: &[&str] = &[
    "org.jetbrains.kotlin:kotlin-compiler-embeddable:2.2.21",
    "org.jetbrains.kotlin:kotlin-daemon-embeddable:2.2.21",
    "org.jetbrains.kotlin:kotlin-script-runtime:2.2.21",
    "org.jetbrains.kotlin:kotlin-reflect:1.6.10",
    "org.jetbrains:annotations:13.0",
];
pub const LANG_SOURCES: &[&str] = &["org.apache.commons:commons-lang3:3.18.0:jar:sources"];
pub const LOGBACK: &[&str] =
    &["ch.qos.logback:logback-classic:1.5.38", "ch.qos.logback:logback-core:1.5.38", "org.slf4j:slf4j-api:2.0.17"];
pub const NETTY: &[&str] = &[
    "io.netty:netty-buffer:4.2.21.Final",
    "io.netty:netty-codec-base:4.2.21.Final",
    "io.netty:netty-codec-compression:4.2.21.Final",
    "io.netty:netty-codec-http:4.2.21.Final",
    "io.netty:netty-common:4.2.21.Final",
    "io.netty:netty-handler:4.2.21.Final",
    "io.netty:netty-resolver:4.2.21.Final",
    "io.netty:netty-transport:4.2.21.Final",
    "io.netty:netty-transport-native-unix-common:4.2.21.Final",
];
pub const PDFBOX: &[&str] = &[
    "org.apache.pdfbox:pdfbox:3.0.5",
    "org.apache.pdfbox:pdfbox-io:3.0.5",
    "org.apache.pdfbox:fontbox:3.0.5",
    "commons-logging:commons-logging:1.3.5",
];
pub const PICOCLI: &[&str] = &["info.picocli:picocli:4.7.7"];
pub const RHINO: &[&str] = &["org.mozilla:rhino:1.8.0"];
pub const SCALA: &[&str] = &["org.scala-lang:scala-library:2.13.16"];
/// It also needs [`SCALA`].
pub const SCALA_COMPILER: &[&str] = &["org.scala-lang:scala-compiler:2.13.16", "org.scala-lang:scala-reflect:2.13.16"];
pub const SQLITE: &[&str] = &["org.xerial:sqlite-jdbc:3.50.3.0"];

/// The jars of these artifacts, joined by `:`. An artifact is `GROUP:NAME:VERSION[:jar:CLASSIFIER]`.
pub fn class_path(artifacts: &[&str]) -> String {
    fetch_missing(artifacts);
    artifacts.iter().map(|artifact| jar(artifact).display().to_string()).collect::<Vec<_>>().join(":")
}

fn folder() -> PathBuf {
    target_folder().join("jars")
}

fn jar(artifact: &str) -> PathBuf {
    let name: Vec<&str> = artifact.split(':').skip(1).filter(|&part| part != "jar").collect();
    folder().join(name.join("-") + ".jar")
}

/// Maven takes seconds to start, so one run copies all the missing jars.
fn fetch_missing(artifacts: &[&str]) {
    static MAVEN: Mutex<()> = Mutex::new(());
    let _alone = MAVEN.lock();
    let missing: Vec<&str> = artifacts.iter().copied().filter(|artifact| !jar(artifact).is_file()).collect();
    if missing.is_empty() {
        return;
    }
    let project = tempfile::tempdir().unwrap();
    write(&project.path().join("pom.xml"), copying_pom(&missing));
    let mut maven = Command::new("mvn");
    maven.current_dir(&project).args(["--batch-mode", "--quiet", "--strict-checksums", COPY]);
    let outcome = run(maven.arg(format!("-DoutputDirectory={}", folder().display())));
    assert!(outcome.status.success(), "Maven cannot fetch {missing:?}:\n{}{}", outcome.text(), outcome.stderr);
}

/// A project that lists the artifacts for the goal [`COPY`].
fn copying_pom(artifacts: &[&str]) -> String {
    let item = |artifact: &&str| {
        let parts = ["groupId", "artifactId", "version", "type", "classifier"].into_iter().zip(artifact.split(':'));
        let elements: String = parts.map(|(tag, value)| format!("<{tag}>{value}</{tag}>")).collect();
        format!("<artifactItem>{elements}</artifactItem>")
    };
    let items: String = artifacts.iter().map(item).collect();
    format!(
        "<project>
            <modelVersion>4.0.0</modelVersion>
            <groupId>rimage</groupId><artifactId>jars</artifactId><version>1</version>
            <build><plugins><plugin>
                <artifactId>maven-dependency-plugin</artifactId>
                <configuration><artifactItems>{items}</artifactItems></configuration>
            </plugin></plugins></build>
        </project>"
    )
}

/// Unpacks a jar of sources, and returns its Java files.
pub fn unpack_sources(artifact: &[&str], folder: &Path) -> Vec<PathBuf> {
    zip::ZipArchive::new(File::open(class_path(artifact)).unwrap()).unwrap().extract(folder).unwrap();
    let mut sources = rimage_jdk::files_under(folder).unwrap();
    sources.retain(|file| file.extension().is_some_and(|extension| extension == "java"));
    sources
}
