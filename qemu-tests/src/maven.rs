//! Projects that Maven builds with GraalVM's plugin.

use std::process::Command;

use tempfile::TempDir;

use crate::{copy_folder, jdk, own_path, rimage, run};

/// A copy of a fixture, and a home of rimage's for its plugins.
pub struct MavenProject {
    pub folder: TempDir,
    home: TempDir,
    /// Further options for each build.
    pub options: String,
}

impl MavenProject {
    pub fn new(fixture: &str) -> MavenProject {
        let project = MavenProject {
            folder: tempfile::tempdir().unwrap(),
            home: tempfile::tempdir().unwrap(),
            options: String::new(),
        };
        copy_folder(&own_path(&format!("fixtures/{fixture}")), project.folder.path());
        run(rimage("home").arg(project.home.path())).succeeded();
        project
    }

    pub fn maven(&self, line: &str) -> String {
        let mut maven = Command::new("mvn");
        maven.current_dir(&self.folder).env("GRAALVM_HOME", self.home.path()).env("JAVA_HOME", jdk().home());
        maven.env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1").args(["--batch-mode", "--strict-checksums"]);
        maven.env("NATIVE_IMAGE_OPTIONS", &self.options);
        let outcome = run(maven.args(line.split(' ')));
        assert!(outcome.status.success(), "{}{}", outcome.text(), outcome.stderr);
        outcome.text().to_owned()
    }

    /// The executable of the fixtures that are named `greeter`.
    pub fn greeter(&self) -> Command {
        Command::new(self.folder.path().join("target/greeter"))
    }
}
