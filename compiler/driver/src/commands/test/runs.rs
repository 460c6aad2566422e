//! Runs an image of tests, and reads the records that `Reporter.java` prints among the tests' own output.
//!
//! Standard output is the only channel that every target has. If the image ends early or a test takes too long, that
//! test fails, and a new run goes on with the next class.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, mem, thread};

use anyhow::{Result, bail};
use percent_encoding::percent_decode_str;
use rimage_test_report::{Case, Verdict};

/// A record is the rest of a line after this, and consists of URL-encoded words.
const MARK: &str = "@rimage-test ";
/// What a test prints beyond this many bytes is dropped.
const MOST_OUTPUT: usize = 64 << 10;
const LONGEST_LINE: u64 = 1 << 20;
/// The name of a failure that belongs to no single test.
const WHOLE_CLASS: &str = "(the class)";

struct Runs<'a> {
    target: &'a str,
    classes: &'a [String],
    cases: Vec<Case>,
    /// How many classes have been started.
    started: usize,
    test: String,
    since: Instant,
    output: String,
}

pub fn run_all(image: &Path, target: &str, classes: &[String], timeout: Duration) -> Result<Vec<Case>> {
    let (cases, test, output) = Default::default();
    let mut runs = Runs { target, classes, cases, started: 0, test, since: Instant::now(), output };
    while runs.started < classes.len() {
        let first = runs.started;
        let Some(problem) = runs.run(image, timeout)? else { break };
        if runs.started == first {
            bail!("the tests cannot start on {target}: {problem}\n{}", runs.output.trim_end());
        }
        let name = mem::take(&mut runs.test);
        runs.record(&name, Verdict::Failed, format!("{problem}, so any later tests of this class did not run"));
    }
    Ok(runs.cases)
}

impl Runs<'_> {
    /// Runs the classes that have not been started. Returns what cut the run short, if anything did.
    fn run(&mut self, image: &Path, timeout: Duration) -> Result<Option<String>> {
        let ((reader, writer), (sender, lines)) = (io::pipe()?, mpsc::sync_channel(64));
        let mut child = (Command::new(env::current_exe()?).arg("exec").arg(image).arg(self.started.to_string()))
            .stdin(Stdio::null())
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .spawn()?;
        thread::spawn(move || {
            let (mut reader, mut line) = (BufReader::new(reader), Vec::new());
            while reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|count| count > 0)
                && sender.send(String::from_utf8_lossy(&mem::take(&mut line)).into_owned()).is_ok()
            {}
        });
        self.since = Instant::now();
        let problem = loop {
            let left = timeout.checked_sub(self.since.elapsed()).ok_or(RecvTimeoutError::Timeout);
            match left.and_then(|left| lines.recv_timeout(left)) {
                Ok(line) if self.read(&line) => break None,
                Ok(_) => {}
                Err(RecvTimeoutError::Timeout) => break Some(format!("it took more than {} s", timeout.as_secs())),
                Err(RecvTimeoutError::Disconnected) => break Some(format!("the image ended with {}", child.wait()?)),
            }
        };
        child.kill()?;
        child.wait()?;
        Ok(problem)
    }

    /// Takes in a line, and returns whether the last class has ended.
    fn read(&mut self, line: &str) -> bool {
        let (printed, record) = line.split_once(MARK).unwrap_or((line, ""));
        self.output += &printed[..printed.floor_char_boundary(MOST_OUTPUT.saturating_sub(self.output.len()))];
        let decode = |word: &str| percent_decode_str(&word.replace('+', " ")).decode_utf8_lossy().into_owned();
        let words: Vec<String> = record.trim_end().split(' ').map(decode).collect();
        let word = |index: usize| words.get(index).cloned().unwrap_or_default();
        match &*words[0] {
            "class" => (self.started, self.test) = ((self.started + 1).min(self.classes.len()), String::new()),
            "test" => self.test = word(1),
            "passed" => self.record(&word(1), Verdict::Passed, word(2)),
            "failed" => self.record(&word(1), Verdict::Failed, word(2)),
            "skipped" => self.record(&word(1), Verdict::Skipped, word(2)),
            other => return other == "end",
        }
        self.since = Instant::now();
        false
    }

    fn record(&mut self, name: &str, verdict: Verdict, message: String) {
        self.test.clear();
        self.cases.push(Case {
            group: self.classes[self.started.saturating_sub(1)].clone(),
            name: if name.is_empty() { WHOLE_CLASS } else { name }.into(),
            target: self.target.into(),
            time: self.since.elapsed(),
            verdict,
            message,
            output: mem::take(&mut self.output),
        });
    }
}
