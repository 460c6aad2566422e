//! Facts and data that only a running JDK can provide, such as its resolved modules and its locales' texts.
//!
//! Each class of the Java package `rimage.tables` is a program that writes a group of tables into a folder. It runs on
//! the JDK, as part of `java.base`, the first time that a build wants one of its tables; the folder is then cached.
//! The JDK that runs it is the build machine's, so the program is also told where the target's class library is.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Output;
use std::{fs, io};

use crate::{ClassPath, Error};

const PACKAGE: &str = "rimage/tables/";
/// The prefix of the classes that the programs share.
const LIBRARY: &str = "Table";

const LOCALE_MODULE: &str = "jdk.localedata";
/// The classes that list the locales of `jdk.localedata`, of which `jlink` may have kept only some. The programs run
/// with the target JDK's versions of these classes.
const LOCALE_LISTS: [&str; 2] = [
    concat!(rimage_jdk::class!(CLDRLocaleDataMetaInfo), ".class"),
    concat!(rimage_jdk::class!(NonBaseLocaleDataMetaInfo), ".class"),
];

impl ClassPath {
    /// Returns the table `name` of the program `group`, or `None` if the program writes no such table.
    pub fn jdk_table(&self, group: &str, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let program = self.table_classes(group);
        let cache = rimage_jdk::cache_folder("tables")?;
        let failed = |cause: io::Error| Error::Tables { group: group.to_owned(), cause };

        let release = |home: &Path| fs::read(home.join("release")).map_err(failed);
        let identity = (release(self.jdk.home())?, release(self.jdk.tools_home())?, &program, LOCALE_LISTS);
        let library_size = fs::metadata(self.jdk.image()).map_err(failed)?.len();
        let folder = cache.join(format!("{group}-{}", rimage_jdk::fingerprint((identity, library_size, self.limit()))));
        rimage_jdk::cached(&folder, name, |output| self.write_tables(group, output).map_err(failed))
    }

    fn table_classes(&self, group: &str) -> Vec<(&str, &[u8])> {
        let is_needed = |class: &str| {
            class.strip_prefix(PACKAGE).is_some_and(|class| class.starts_with(group) || class.starts_with(LIBRARY))
        };
        self.runtime_classes().filter(|(class, _)| is_needed(class)).collect()
    }

    /// Returns the value of `--limit-modules` for the programs. Locales, charsets and security providers are services,
    /// so no other option can leave them out.
    fn limit(&self) -> Option<String> {
        let is_limited = !self.modules.roots.limited.is_empty();
        is_limited.then(|| self.library.modules.join(","))
    }

    fn write_tables(&self, group: &str, output: &Path) -> io::Result<()> {
        let work = tempfile::tempdir_in(output.with_file_name(""))?;
        let limit = self.limit().map(|list| [format!("--limit-modules={list}"), format!("-Dmodules={list}")]);
        let run = self.run_table_program(group, work.path(), limit.iter().flatten())?;
        if !run.status.success() {
            return Err(io::Error::other(format!("java failed:\n{}", String::from_utf8_lossy(&run.stderr).trim_end())));
        }
        fs::rename(work.path().join("output"), output)
    }

    /// Runs a program, which writes into the folder `output` under `work`. `options` are passed to `java`.
    pub(crate) fn run_table_program(
        &self,
        group: &str,
        work: &Path,
        options: impl IntoIterator<Item: AsRef<OsStr>>,
    ) -> io::Result<Output> {
        let classes = work.join("classes");
        fs::create_dir_all(classes.join(PACKAGE))?;
        fs::create_dir(work.join("output"))?;
        for (class, bytes) in self.table_classes(group) {
            fs::write(classes.join(class).with_added_extension("class"), bytes)?;
        }
        let lists = work.join("lists");
        for name in LOCALE_LISTS {
            if let Some(bytes) = self.module_resource(LOCALE_MODULE, name).map_err(io::Error::other)? {
                let file = lists.join(name);
                fs::create_dir_all(file.parent().unwrap_or(&lists)).and_then(|()| fs::write(&file, bytes))?;
            }
        }

        // Neither the user's locale nor JAVA_TOOL_OPTIONS may change the tables, and file names may be in any script.
        let mut java = self.jdk.tool("java");
        java.env_clear().env("LC_ALL", "C.UTF-8").current_dir(work);
        java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Duser.language=en", "-Duser.country=US"]);
        java.args(lists.exists().then(|| format!("--patch-module={LOCALE_MODULE}=lists")));
        java.args(options).args(["--patch-module=java.base=classes", &format!("{PACKAGE}{group}"), "output"]);
        java.arg(std::path::absolute(self.jdk.image())?).output()
    }
}
