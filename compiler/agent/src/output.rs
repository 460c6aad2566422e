//! Writes the findings, both periodically and when the JVM ends.

use std::fs;
use std::path::PathBuf;

use rimage_recording::{CallTree, Error, Folder, Products, write_atomically};

use crate::options::Destination;

pub struct Output {
    sink: Sink,
    pub products: Products,
}

enum Sink {
    Folder(Folder),
    Trace(PathBuf),
}

impl Output {
    /// Opens the output and writes to it at once, so that a bad path or a malformed file stops the JVM before the
    /// program runs.
    pub fn open(destination: Destination, products: Products) -> Result<Output, Error> {
        let sink = match destination {
            Destination::Folder(path, start) => Sink::Folder(Folder::open(&path, start)?),
            Destination::Trace(path) => {
                // If this fails, the first write fails too, and reports the cause.
                let _ = path.parent().map(fs::create_dir_all);
                Sink::Trace(path)
            }
        };
        let output = Output { sink, products };
        output.write(&CallTree::default()).map(|()| output)
    }

    pub fn write(&self, findings: &CallTree) -> Result<(), Error> {
        match &self.sink {
            Sink::Folder(folder) => folder.add(findings, &self.products),
            Sink::Trace(path) => write_atomically(path, &findings.to_json()),
        }
    }
}
