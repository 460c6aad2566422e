//! The steps that every application goes through: a traced run, a build, and runs of the image.

use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use qemu_tests::Image;
use qemu_tests::figures::median_time;
use qemu_tests::traced::Traced;

pub const IMAGE_RUNS: usize = 21;
pub const HOTSPOT_RUNS: usize = 3;

pub struct Application {
    pub name: &'static str,
    pub program: Traced,
    main_class: &'static str,
}

pub struct Built {
    pub image: Image,
    level: String,
    time: Duration,
}

impl Application {
    pub fn new(name: &'static str, program: Traced, main_class: &'static str) -> Application {
        Application { name, program, main_class }
    }

    /// On HotSpot.
    pub fn plain(&self) -> Command {
        let mut command = self.program.plain();
        command.arg(self.main_class);
        command
    }

    /// On HotSpot, adding to the metadata.
    pub fn traced(&self) -> Command {
        let mut command = self.program.with_agent("config-merge-dir=metadata");
        command.arg(self.main_class);
        command
    }

    /// The first option is the level.
    pub fn build(&self, options: &[&str]) -> Built {
        let metadata = format!("-H:ConfigurationFileDirectories={}", self.program.path("metadata").display());
        let start = Instant::now();
        let image = Image::build([options, &["-cp", &self.program.class_path, &metadata, self.main_class]].concat());
        Built { image, level: options[0].into(), time: start.elapsed() }
    }

    /// Builds without the agent's metadata, so that the build has to infer the program's reflection.
    pub fn unaided(&self) -> Built {
        let start = Instant::now();
        let image = Image::with_defaults(["-Ob", "-cp", &self.program.class_path, self.main_class]);
        Built { image, level: "-Ob".into(), time: start.elapsed() }
    }

    /// Runs the image in the program's folder.
    pub fn command(&self, built: &Built) -> Command {
        let mut command = built.image.command();
        command.current_dir(self.program.path(""));
        command
    }

    /// Prints the figures, with the times of a run that has little to do.
    pub fn report(&self, built: &Built, arguments: &[&str]) {
        let mut image = Command::new(built.image.path());
        let ours = median_time(IMAGE_RUNS, image.current_dir(self.program.path("")).args(arguments));
        let for_main = arguments.iter().skip_while(|argument| argument.starts_with("-J-D"));
        self.print_row(built, ours, median_time(HOTSPOT_RUNS, self.plain().args(for_main)));
    }

    pub fn print_row(&self, built: &Built, start: Duration, start_on_hotspot: Duration) {
        let size = fs::metadata(built.image.path()).unwrap().len() as f64 / 1e6;
        let [ours, theirs] = [start, start_on_hotspot].map(|time| time.as_secs_f64() * 1e3);
        let (name, level, seconds) = (self.name, &built.level, built.time.as_secs_f64());
        eprintln!("\n| {name} | `{level}` | {size:.1} MB | {seconds:.0} s | {ours:.1} ms | {theirs:.0} ms |");
    }
}
