//! The agent's options, which are spelled as GraalVM's are.

use std::path::PathBuf;
use std::process;
use std::time::{Duration, SystemTime};

use rimage_recording::{Conditions, Error, Filter, Products, Start};

use crate::hooks::Uses;
use crate::warn;

const DEFAULT_FOLDER: &str = "native-image-agent_config-pid{pid}-{datetime}";

/// How much of the stack is kept with each fact.
#[derive(Clone, Copy, PartialEq)]
pub enum Origins {
    None,
    Caller,
    Stack,
}

/// The options that decide which lookups are recorded.
pub struct Recording {
    pub callers: Filter,
    pub accesses: Filter,
    pub hides_jdk: bool,
    pub hides_machinery: bool,
    pub origins: Origins,
}

pub enum Destination {
    Folder(PathBuf, Start),
    Trace(PathBuf),
}

pub struct Options {
    pub recording: Recording,
    pub destination: Destination,
    pub products: Products,
    pub omits_class_path: bool,
    pub first_write: Duration,
    pub write_period: Option<Duration>,
}

/// The names and values of the options that have not been consumed yet.
struct Given(Vec<(String, Option<String>)>);

impl Recording {
    pub fn uses(&self) -> Uses {
        if self.origins == Origins::None && self.callers.is_empty() { Uses::First } else { Uses::Every }
    }
}

impl Options {
    pub fn parse(text: &str) -> Result<Options, Error> {
        let mut given = Given::split(text);
        let destination = given.destination()?;
        let products = given.products()?;
        let origins = match destination {
            Destination::Trace(_) if products.need_stacks() => {
                return Err(Error("origins and conditions need config-output-dir or config-merge-dir".to_owned()));
            }
            Destination::Trace(_) => Origins::Caller,
            Destination::Folder(..) if products.need_stacks() => Origins::Stack,
            Destination::Folder(..) => Origins::None,
        };
        let filters = !given.flag("no-filter", false)?;
        let recording = Recording {
            callers: Filter::read(&given.values("caller-filter-file")?)?,
            accesses: Filter::read(&given.values("access-filter-file")?)?,
            hides_jdk: given.flag("builtin-caller-filter", filters)?
                & !given.flag("no-builtin-caller-filter", false)?,
            hides_machinery: given.flag("builtin-heuristic-filter", filters)?
                & !given.flag("no-builtin-heuristic-filter", false)?,
            origins,
        };
        let options = Options {
            recording,
            destination,
            products,
            omits_class_path: given.flag("experimental-omit-config-from-classpath", false)?,
            first_write: given.seconds("config-write-initial-delay-secs", 0)?.unwrap_or(Duration::from_secs(1)),
            write_period: given.seconds("config-write-period-secs", 1)?,
        };
        given.finish().map(|()| options)
    }
}

impl Given {
    /// Splits the options at each comma that no backslash precedes.
    fn split(text: &str) -> Given {
        let text = text.replace("\\,", "\0");
        let options = text.split(',').filter(|option| !option.is_empty()).map(|option| option.replace('\0', ","));
        let pair = |option: String| match option.split_once('=') {
            Some((name, value)) => (name.to_owned(), Some(value.to_owned())),
            None => (option, None),
        };
        Given(options.map(pair).collect())
    }

    fn take(&mut self, name: &str) -> Vec<Option<String>> {
        self.0.extract_if(.., |option| option.0 == name).map(|option| option.1).collect()
    }

    fn values(&mut self, name: &str) -> Result<Vec<String>, Error> {
        let values: Option<_> =
            self.take(name).into_iter().map(|value| value.filter(|value| !value.is_empty())).collect();
        values.ok_or_else(|| Error(format!("the option {name} needs a value")))
    }

    fn flag(&mut self, name: &str, default: bool) -> Result<bool, Error> {
        match self.take(name).pop() {
            None => Ok(default),
            Some(None) => Ok(true),
            Some(Some(value)) => {
                value.parse().map_err(|_| Error(format!("{name} is true or false, and not `{value}`")))
            }
        }
    }

    fn seconds(&mut self, name: &str, least: u32) -> Result<Option<Duration>, Error> {
        let Some(value) = self.values(name)?.pop() else { return Ok(None) };
        let seconds = value.parse::<u32>().ok().filter(|&seconds| seconds >= least);
        let seconds =
            seconds.ok_or_else(|| Error(format!("{name} is a whole number from {least}, and not `{value}`")))?;
        Ok(Some(Duration::from_secs(seconds.into())))
    }

    fn destination(&mut self) -> Result<Destination, Error> {
        let mut found = Vec::new();
        for (name, start) in [("config-output-dir", Start::Replace), ("config-merge-dir", Start::Merge)] {
            found.extend(self.values(name)?.iter().map(|path| Destination::Folder(expand(path), start)));
        }
        found.extend(self.values("trace-output")?.iter().map(|path| Destination::Trace(expand(path))));
        if found.len() > 1 {
            return Err(Error("give only one of config-output-dir, config-merge-dir and trace-output".to_owned()));
        }
        Ok(found.pop().unwrap_or_else(|| Destination::Folder(expand(DEFAULT_FOLDER), Start::Replace)))
    }

    fn products(&mut self) -> Result<Products, Error> {
        const USER_CODE: &str = "experimental-conditional-config-filter-file";
        const CLASS_NAMES: &str = "conditional-config-class-filter-file";
        const PARTIAL: &str = "experimental-conditional-config-part";
        let mut products = Products {
            has_origins: self.flag("experimental-configuration-with-origins", false)?,
            is_partial: self.flag(PARTIAL, false)?,
            ..Products::default()
        };
        self.values("config-to-omit")?.iter().try_for_each(|folder| products.omitted.read_folder(folder.as_ref()))?;
        let (user_code, class_names) = (self.values(USER_CODE)?, self.values(CLASS_NAMES)?);
        products.conditions = match (user_code.is_empty(), class_names.is_empty()) {
            (true, true) => None,
            (true, false) => return Err(Error(format!("{CLASS_NAMES} needs {USER_CODE}"))),
            _ if products.is_partial => return Err(Error(format!("give only one of {PARTIAL} and {USER_CODE}"))),
            _ => Some(Conditions { user_code: Filter::read(&user_code)?, class_names: Filter::read(&class_names)? }),
        };
        Ok(products)
    }

    fn finish(mut self) -> Result<(), Error> {
        // These two options have no effect, because queries and allocations are always recorded.
        self.flag("track-reflection-metadata", true)?;
        self.flag("experimental-unsafe-allocation-support", true)?;
        if self.flag("experimental-class-define-support", false)? {
            warn("experimental-class-define-support is ignored: an image cannot define classes at run time");
        }
        match self.0.first() {
            Some((name, _)) => {
                Err(Error(format!("the option {name} is unknown\n  fix: see docs/reference/agent.md for the options")))
            }
            None => Ok(()),
        }
    }
}

fn expand(path: &str) -> PathBuf {
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string().replace(['-', ':'], "");
    let path = PathBuf::from(path.replace("{pid}", &process::id().to_string()).replace("{datetime}", &now));
    // The path is made absolute because native code may change the working directory before the JVM ends.
    std::path::absolute(&path).unwrap_or(path)
}
