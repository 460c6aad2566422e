//! The programs under `programs/`: one source file each, whose output does not depend on the run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use rimage_target::{Runtime, Target};

use crate::{Image, Outcome, compile, hotspot, own_path, run};

pub struct Program {
    /// The folder that holds it.
    pub group: String,
    /// The main class.
    pub name: String,
    source: String,
    expected: OnceLock<Outcome>,
}

impl Program {
    /// In name order.
    pub fn all() -> Vec<Program> {
        rimage_jdk::files_under(&own_path("programs")).unwrap().iter().map(|file| Program::read(file)).collect()
    }

    pub fn read(file: &Path) -> Program {
        Program {
            group: file.parent().unwrap().file_name().unwrap().display().to_string(),
            name: file.file_stem().unwrap().display().to_string(),
            source: fs::read_to_string(file).unwrap(),
            expected: OnceLock::new(),
        }
    }

    pub fn is_benchmark(&self) -> bool {
        self.group == "bench"
    }

    /// Bare metal runs only the groups that need no operating system. A line `// needs:` narrows it.
    pub fn runs_on(&self, target: &Target) -> bool {
        let is_portable = ["language", "classinit", "linking", "concurrency", "stress"].contains(&self.group.as_str());
        match self.directive("needs")[..] {
            ["linux"] => target.runtime.is_linux(),
            ["host"] => target.runs_natively() || target.runtime.is_linux() && cfg!(target_os = "linux"),
            [] if is_portable => true,
            [] | ["system"] => target.runtime != Runtime::Bare,
            _ => panic!("{} needs something unknown", self.name),
        }
    }

    /// The words of a line such as `// run: -Xmx48m`.
    pub fn directive(&self, key: &str) -> Vec<&str> {
        let line = self.source.lines().find_map(|line| line.strip_prefix("// ")?.strip_prefix(key)?.strip_prefix(':'));
        line.unwrap_or_default().split_whitespace().collect()
    }

    pub fn classes(&self) -> PathBuf {
        self.classes_with(&[])
    }

    /// Compiles it together with other programs.
    pub fn classes_with(&self, others: &[&Program]) -> PathBuf {
        let sources = Vec::from_iter([self].iter().chain(others).map(|it| (it.name.as_str(), it.source.as_str())));
        compile(&sources, &self.directive("javac"))
    }

    pub fn build(&self, options: &[&str]) -> Image {
        let mode = ["unaided", "defining"].contains(&self.group.as_str()).then_some("--reflection=inferred");
        Image::of_class(&self.classes(), &self.name, &[mode.as_slice(), &self.directive("build"), options].concat())
    }

    pub fn run_image(&self, image: &Image, options: &[&str]) -> Outcome {
        // On HotSpot a property is no argument of `main`.
        let for_runtime = |option: &str| format!("{}{option}", if option.starts_with("-D") { "-J" } else { "" });
        run(image.command().args(self.directive("run").into_iter().map(for_runtime)).args(options))
    }

    pub fn on_hotspot(&self) -> Command {
        let mut java = hotspot();
        java.args(self.directive("java")).args(self.directive("run")).arg("-cp").arg(self.classes()).arg(&self.name);
        java
    }

    /// What it does on HotSpot, in an empty folder.
    pub fn expected(&self) -> &Outcome {
        self.expected.get_or_init(|| {
            let empty = tempfile::tempdir().unwrap();
            run(self.on_hotspot().current_dir(empty.path()))
        })
    }
}
