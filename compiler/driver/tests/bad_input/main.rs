//! Tests with damaged and oversized input of every kind. Each input must be accepted or refused by name, and nothing
//! may panic or hang.

mod class_files;
mod limits;
mod mutation;
mod texts;

use std::io::{Cursor, Write};
use std::path::Path;
use std::process::{Command, Output};

fn jar_of(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut jar = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        jar.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        jar.write_all(bytes).unwrap();
    }
    jar.finish().unwrap().into_inner()
}

/// Returns a `rimage` command that the system stops at 2 GB of data, or after 10 s of processor time.
fn capped_rimage(folder: &Path) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"ulimit -d 2000000 && ulimit -t 10 && exec "$@""#, "sh", env!("CARGO_BIN_EXE_rimage")]);
    shell.current_dir(folder).env("RAYON_NUM_THREADS", "1");
    shell
}

#[track_caller]
fn assert_refused(run: Output, parts: &[&str]) {
    let errors = String::from_utf8_lossy(&run.stderr);
    assert!(matches!(run.status.code(), Some(1 | 2)), "{}\n{errors}", run.status);
    assert!(parts.iter().all(|part| errors.contains(part)), "{errors}");
}
