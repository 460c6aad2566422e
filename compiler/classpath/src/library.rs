//! The JDK's class library, mapped from `lib/modules`.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use jimage_rs::JImage;

use crate::{ClassBytes, Error, Jdk, Source};

pub(crate) struct Library {
    path: PathBuf,
    image: JImage,
    /// The resolved modules. `java.base` comes first, so most searches end after one probe.
    pub modules: Vec<Arc<str>>,
}

impl Library {
    pub fn open(jdk: &Jdk) -> Result<Library, Error> {
        let path = jdk.image();
        match JImage::open(&path) {
            Ok(image) => Ok(Library { path, image, modules: Vec::new() }),
            Err(cause) => Err(Error::BadLibrary { path, cause: cause.to_string() }),
        }
    }

    pub fn read(&self, module: &str, name: &str) -> Result<Option<Vec<u8>>, Error> {
        match self.image.find_resource(&format!("/{module}/{name}")) {
            Ok(bytes) => Ok(bytes.map(Cow::into_owned)),
            Err(cause) => Err(Error::BadLibrary { path: self.path.clone(), cause: cause.to_string() }),
        }
    }

    /// Looks for a class file in every module.
    pub fn find(&self, name: &str) -> Result<Option<ClassBytes>, Error> {
        for module in &self.modules {
            if let Some(bytes) = self.read(module, name)? {
                return Ok(Some(ClassBytes { bytes, source: Source::Jdk { module: module.clone() } }));
            }
        }
        Ok(None)
    }

    pub fn names(&self) -> Vec<(String, String)> {
        let names = self.image.resource_names_iter().flatten();
        let files = names.filter(|name| self.modules.iter().any(|module| **module == *name.module));
        let joined = |head: &str, separator: &str, tail: &str| {
            [head, if head.is_empty() || tail.is_empty() { "" } else { separator }, tail].concat()
        };
        files
            .map(|name| (name.module.to_string(), joined(&name.parent, "/", &joined(&name.base, ".", &name.extension))))
            .collect()
    }
}
