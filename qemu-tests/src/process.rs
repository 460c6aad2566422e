//! Runs a command to its end, and compares two runs.

use std::fs::File;
use std::io::{Read, Seek};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

/// Only a hung command takes this long.
const TIME_LIMIT: Duration = Duration::from_secs(600);

pub struct Outcome {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: String,
    pub time: Duration,
}

pub fn run(command: &mut Command) -> Outcome {
    let (stdout, stderr) = (tempfile::tempfile().unwrap(), tempfile::tempfile().unwrap());
    command.stdin(Stdio::null()).stdout(stdout.try_clone().unwrap()).stderr(stderr.try_clone().unwrap());
    let start = Instant::now();
    let mut child = command.spawn().unwrap_or_else(|cause| panic!("cannot run {command:?}: {cause}"));
    let Some(status) = child.wait_timeout(TIME_LIMIT).unwrap() else {
        child.kill().and_then(|()| child.wait()).unwrap();
        panic!("{command:?} did not end within {TIME_LIMIT:?}");
    };
    let time = start.elapsed();
    Outcome { status, stdout: contents(stdout), stderr: String::from_utf8_lossy(&contents(stderr)).into(), time }
}

/// The command, after the shell has run `setup`.
pub fn after(setup: &str, command: &Command) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!(r#"{setup} && exec "$@""#), "sh"]).arg(command.get_program()).args(command.get_args());
    shell
}

fn contents(mut file: File) -> Vec<u8> {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
    bytes
}

impl Outcome {
    #[track_caller]
    pub fn succeeded(self) -> Outcome {
        assert!(self.status.success(), "{}\n{}", self.status, self.stderr);
        self
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.stdout).unwrap()
    }

    /// Demands HotSpot's exit code, and its standard output byte for byte.
    #[track_caller]
    pub fn assert_same_as(&self, hotspot: &Outcome) {
        assert!(!hotspot.stdout.is_empty(), "HotSpot printed nothing\n{}", hotspot.stderr);
        let context = format!("{}\n{}", self.status, self.stderr);
        if self.stdout != hotspot.stdout {
            let is_newline = |byte: &u8| *byte == b'\n';
            let same = self.stdout.iter().zip(&hotspot.stdout).take_while(|(ours, theirs)| ours == theirs).count();
            let line = self.stdout[..same].iter().filter(|byte| is_newline(byte)).count();
            let [ours, theirs] = [self, hotspot]
                .map(|run| String::from_utf8_lossy(run.stdout.split(is_newline).nth(line).unwrap_or_default()));
            panic!("line {} differs\n  image:   {ours:?}\n  HotSpot: {theirs:?}\n{context}", line + 1);
        }
        assert_eq!(self.status.code(), hotspot.status.code(), "the exit codes differ\n{context}");
    }
}
