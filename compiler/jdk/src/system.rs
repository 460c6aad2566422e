//! The operating systems whose class libraries differ. One JDK serves every architecture of its system.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::{Error, cache_folder};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Linux,
    Darwin,
}

impl System {
    pub const HOST: System = if cfg!(target_os = "macos") { System::Darwin } else { System::Linux };

    /// Determines a JDK's system from `OS_NAME` in its `release` file, or from its native libraries, since `jlink`
    /// omits that key.
    pub(crate) fn of(home: &Path, release_name: Option<&str>) -> Option<System> {
        let is_it = |(system, library): &(System, &str)| match release_name {
            Some(name) => name == system.release_name(),
            None => home.join(library).is_file(),
        };
        [(System::Linux, "lib/libjava.so"), (System::Darwin, "lib/libjava.dylib")]
            .into_iter()
            .find(is_it)
            .map(|it| it.0)
    }

    /// The value of `OS_NAME` in a JDK's `release` file.
    pub fn release_name(self) -> &'static str {
        match self {
            System::Linux => "Linux",
            System::Darwin => "Darwin",
        }
    }

    /// Returns the folder where `rimage target add` puts this system's class library.
    pub fn installed_home(self) -> Result<PathBuf, Error> {
        Ok(cache_folder("libraries")?.join(self.release_name().to_lowercase()))
    }
}

impl fmt::Display for System {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == System::Darwin { "macOS" } else { "Linux" })
    }
}
