//! An open image that loads a program's classes at run time, and so interprets them.

use std::path::Path;
use std::process::Command;

use crate::{Image, compile_fixture, hotspot};

const MAIN_CLASS: &str = "Host";

pub struct Host(Image);

impl Host {
    pub fn new(options: &[&str]) -> Host {
        let classes = compile_fixture("defining/host", &[]);
        Host(Image::with_defaults([&["-cp", classes.to_str().unwrap(), MAIN_CLASS], options].concat()))
    }

    /// `options` are the JVM's.
    pub fn command(&self, options: &[&str], classes: &Path, main_class: &str) -> Command {
        let mut command = self.0.command();
        command
            .args(options.iter().map(|option| format!("{}{option}", if option.starts_with("-D") { "-J" } else { "" })));
        command.arg(classes).arg(main_class);
        command
    }

    pub fn on_hotspot(options: &[&str], classes: &Path, main_class: &str) -> Command {
        let mut java = hotspot();
        java.args(options)
            .arg("-cp")
            .arg(compile_fixture("defining/host", &[]))
            .arg(MAIN_CLASS)
            .arg(classes)
            .arg(main_class);
        java
    }
}
