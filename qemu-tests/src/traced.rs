//! Runs the programs in `fixtures/traced` under the tracing agent.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;

use crate::{Image, compile_fixture, hotspot, jars, own_path, rimage, run, write};

pub static AGENT: LazyLock<PathBuf> =
    LazyLock::new(|| run(rimage("agent").arg("--path")).succeeded().text().trim_end().into());

/// A program, and a folder to run it in. That has `user.json`, a filter that includes the package `app`.
pub struct Traced {
    folder: TempDir,
    pub class_path: String,
}

impl Traced {
    pub fn fixture(name: &str, artifacts: &[&str]) -> Traced {
        let jars = jars::class_path(artifacts);
        let mut traced = Traced::of(&compile_fixture(&format!("traced/{name}"), &["-cp", &jars]));
        traced.class_path.extend([":", &jars].into_iter().filter(|_| !jars.is_empty()));
        traced
    }

    /// `app.Tool`: a picocli tool with Jackson, Gson and Logback.
    pub fn tool() -> Traced {
        let tool = Traced::fixture("tool", &[jars::PICOCLI, jars::JACKSON, jars::GSON, jars::LOGBACK].concat());
        fs::copy(own_path("fixtures/applications/logback.xml"), tool.path("resources/logback.xml")).unwrap();
        tool
    }

    /// The class path also has the subfolder `resources`.
    pub fn of(classes: &Path) -> Traced {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("resources")).unwrap();
        write(&folder.path().join("user.json"), r#"{"rules": [{"includeClasses": "app.**"}]}"#);
        Traced { class_path: format!("{}:{}/resources", classes.display(), folder.path().display()), folder }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// HotSpot without the agent. The main class comes next.
    pub fn plain(&self) -> Command {
        let mut command = hotspot();
        command.current_dir(&self.folder).args(["-cp", &self.class_path]);
        command
    }

    pub fn with_agent(&self, options: &str) -> Command {
        let mut command = self.plain();
        command.arg(format!("-agentpath:{}={options}", AGENT.display()));
        command
    }

    /// Runs `rimage` in the folder.
    pub fn rimage(&self, subcommand: &str) -> Command {
        let mut command = rimage(subcommand);
        command.current_dir(&self.folder);
        command
    }

    pub fn metadata(&self, folder: &str) -> String {
        fs::read_to_string(self.path(folder).join("reachability-metadata.json")).unwrap()
    }

    /// Builds with the metadata in that subfolder.
    pub fn build(&self, main_class: &str, folder: &str) -> Image {
        let metadata = format!("-H:ConfigurationFileDirectories={}", self.path(folder).display());
        Image::build(["-Ob", "-cp", &self.class_path, main_class, &metadata])
    }
}
