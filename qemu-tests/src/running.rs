//! A process that runs beside a test or a benchmark.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

/// A process whose output is read as it comes. It does not outlive a failing test.
pub struct Running {
    child: Child,
    output: BufReader<ChildStdout>,
    errors: File,
}

impl Running {
    pub fn start(command: &mut Command) -> Running {
        let errors = tempfile::tempfile().unwrap();
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(errors.try_clone().unwrap());
        let mut child = command.spawn().unwrap();
        Running { output: BufReader::new(child.stdout.take().unwrap()), child, errors }
    }

    pub fn line(&mut self) -> String {
        let mut line = String::new();
        assert!(self.output.read_line(&mut line).unwrap() > 0, "the process has ended\n{}", self.errors());
        line.trim_end().into()
    }

    /// Demands that it ends with success, and gives its standard error.
    pub fn finish(mut self) -> String {
        let status = self.child.wait_timeout(Duration::from_secs(120)).unwrap();
        assert!(status.is_some_and(|status| status.success()), "{status:?}\n{}", self.errors());
        self.errors()
    }

    /// With `SIGKILL`.
    pub fn kill(self) {}

    fn errors(&mut self) -> String {
        let mut text = String::new();
        self.errors.rewind().and_then(|()| self.errors.read_to_string(&mut text)).unwrap();
        text
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
