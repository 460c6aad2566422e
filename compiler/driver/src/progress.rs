//! Shows the stages of a build on a terminal.

use std::collections::HashSet;
use std::io::{IsTerminal, stderr};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

pub struct Progress {
    start: Instant,
    lists_stages: bool,
    /// A build can start again, and must not repeat its warnings.
    warned: Mutex<HashSet<String>>,
}

impl Progress {
    pub fn new(verbose: bool) -> Progress {
        Progress { start: Instant::now(), lists_stages: verbose || stderr().is_terminal(), warned: Mutex::default() }
    }

    /// Returns a `Progress` that shows only warnings.
    pub fn silent() -> Progress {
        Progress { start: Instant::now(), lists_stages: false, warned: Mutex::default() }
    }

    /// Runs `work` under a spinner, and then lists the stage with its time.
    pub fn stage<T>(&self, title: &str, work: impl FnOnce() -> T) -> T {
        let style = ProgressStyle::with_template("{spinner} {msg:<48} {elapsed:>6}").expect("the template is valid");
        let spinner = ProgressBar::new_spinner().with_style(style).with_message(title.to_owned());
        if !self.lists_stages {
            spinner.set_draw_target(ProgressDrawTarget::hidden());
        } else if !spinner.is_hidden() {
            spinner.enable_steady_tick(Duration::from_millis(100));
        }
        let outcome = work();
        spinner.finish_and_clear();
        if self.lists_stages {
            eprintln!("  {title:<48} {:>5.2} s", spinner.elapsed().as_secs_f64());
        }
        outcome
    }

    pub fn warn(&self, warning: &str) {
        if self.warned.lock().expect("no warning panics").insert(warning.into()) {
            eprintln!("warning: {warning}");
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }
}
