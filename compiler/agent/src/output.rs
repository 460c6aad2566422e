//! Writes the findings, now and then and when the JVM ends.

use std::fs;
use std::path::PathBuf;

use rimage_recording::{CallTree, Error, Folder, Products, write_atomically};

use crate::options::Destination;

pub struct Output {
    place: Place,
    pub products: Products,
}

enum Place {
    Folder(Folder),
    Trace(PathBuf),
}

impl Output {
    /// Writes at once, so that a bad path or a malformed file stops the JVM before the program has run.
    pub fn open(destination: Destination, products: Products) -> Result<Output, Error> {
        let place = match destination {
            Destination::Folder(path, start) => Place::Folder(Folder::open(&path, start)?),
            Destination::Trace(path) => {
                // If this fails, so does the write, which says why.
                let _ = path.parent().map(fs::create_dir_all);
                Place::Trace(path)
            }
        };
        let output = Output { place, products };
        output.write(&CallTree::default()).map(|()| output)
    }

    pub fn write(&self, findings: &CallTree) -> Result<(), Error> {
        match &self.place {
            Place::Folder(folder) => folder.add(findings, &self.products),
            Place::Trace(path) => write_atomically(path, &findings.to_json()),
        }
    }
}
