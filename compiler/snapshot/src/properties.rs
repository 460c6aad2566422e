//! The system properties that build-time code sees, and what the image records about them.
//!
//! A property that a committed initializer has read is *fixed*: the image refuses to run with another value for it.
//!
//! Invariant: the value of a build-only property appears in none of these tables, unless the image holds it anyway.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::env;

use rimage_eval::{Call, Outcome, Store, abort};
use rimage_ir::{Const, ObjId};
use rimage_universe::Universe;
use rimage_universe::well_known::class;

use crate::policy::Trust;

/// Who has read a property at build time, which decides how a run may change it. The strictest variant is last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reader {
    /// The JDK, at a point where a JVM also reads the property before `main`.
    Startup,
    /// A class that a jar or a feature has chosen for build time.
    ChosenByLibrary,
    /// A class that the command line has chosen.
    ChosenByUser,
    /// A class of the JDK that a JVM initializes on first use.
    Jdk,
}

/// The default of a property that a JVM takes from its machine.
pub fn machine_property(key: &str) -> Option<String> {
    match key {
        "user.home" => Some(env::home_dir()?.display().to_string()),
        "user.dir" => Some(env::current_dir().ok()?.display().to_string()),
        "user.name" => Some(uzers::get_current_username()?.display().to_string()),
        "user.language" => Some("en".into()),
        "java.io.tmpdir" => Some("/tmp".into()),
        "java.library.path" | "sun.java.command" => Some(String::new()),
        _ => None,
    }
}

#[derive(Default)]
pub struct Properties {
    /// All the properties that the build was given.
    pub values: BTreeMap<String, String>,
    /// The properties that every run starts with.
    defaults: BTreeMap<String, String>,
    /// The environment variables that the build was given.
    pub variables: BTreeMap<String, String>,
    /// The properties that the current transaction has read.
    pub pending: Vec<(String, Reader)>,
    /// The fixed properties, each with its strictest reader.
    fixed: BTreeMap<String, Reader>,
}

impl Properties {
    pub fn new(values: &[(String, String)], defaults: &[(String, String)]) -> Properties {
        let [values, defaults] = [values, defaults].map(|pairs| pairs.iter().cloned().collect());
        Properties { values, defaults, ..Properties::default() }
    }

    /// Implements `Builder.property` for code that does not run for a chosen class.
    pub fn read(&mut self, call: &mut Call, trust: Trust) -> Outcome<Const> {
        let key = call.text(0)?;
        let is_via_system =
            || call.vm.stack.classes(call.universe).any(|it| &*call.universe[it].name == class!(System));
        let reader = match trust {
            // The JDK's other ways of reading a property return the value that it had at the start of the run.
            Trust::FixedProperties if is_via_system() => Reader::Jdk,
            Trust::FixedProperties | Trust::Boot => Reader::Startup,
            _ => return abort(format!("it reads the system property {key}")),
        };
        self.pending.push((key.clone(), reader));
        Ok(call.value(self.values.get(&key).cloned()))
    }

    pub fn commit(&mut self) {
        for (key, reader) in self.pending.drain(..) {
            self.fixed.entry(key).and_modify(|strictest| *strictest = reader.max(*strictest)).or_insert(reader);
        }
    }

    /// Defines a property like `rimage build -D`, unless that option has already defined it.
    pub fn define(&mut self, key: String, value: String) {
        self.values.entry(key.clone()).or_insert_with(|| value.clone());
        self.defaults.entry(key).or_insert(value);
    }

    /// The boot stores what it derives from properties, such as the default charset. Every run must therefore start
    /// with the values that the boot has read.
    pub fn keep_boot_values(&mut self) {
        self.defaults.extend(self.fixed.keys().filter_map(|key| Some((key.clone(), self.values.get(key)?.clone()))));
    }

    pub fn store_defaults(&self, store: &mut Store, universe: &mut Universe) {
        let pairs = Vec::from_iter(self.defaults.iter().flat_map(|(key, value)| [key.clone(), value.clone()]));
        store.set_static(universe, "rimage/rt/lang/SystemProperties", "given", pairs);
    }

    /// Fills the tables of `rimage.rt.lang.BuiltInProperties`, whose source documents them. `kept` are the image's
    /// objects that chosen initializers have allocated.
    pub fn store_fixed(&self, store: &mut Store, universe: &mut Universe, kept: &[ObjId]) {
        let kept_texts = LazyCell::new(|| BTreeSet::from_iter(kept.iter().filter_map(|&it| store.text(universe, it))));
        let mut tables = ["keys", "values", "withheld", "refusedLater", "ignoredLater"].map(|name| (name, Vec::new()));
        let [keys, values, withheld, refused_later, ignored_later] = tables.each_mut().map(|table| &mut table.1);
        for (key, &reader) in &self.fixed {
            let (is_chosen, given) =
                (matches!(reader, Reader::ChosenByLibrary | Reader::ChosenByUser), self.values.get(key));
            keys.push(key.clone());
            // The JDK reads only tuning properties, but what a chosen class reads may be a secret.
            if is_chosen && given.is_some_and(|it| self.defaults.get(key) != given && !kept_texts.contains(it)) {
                withheld.push(key.clone());
            } else if let Some(value) = given.cloned().or_else(|| machine_property(key).filter(|_| is_chosen)) {
                values.extend([key.clone(), value]);
            }
            match reader {
                Reader::Startup => {}
                Reader::ChosenByLibrary => ignored_later.push(key.clone()),
                Reader::ChosenByUser | Reader::Jdk => refused_later.push(key.clone()),
            }
        }
        drop(kept_texts);
        for (name, texts) in tables {
            store.set_static(universe, "rimage/rt/lang/BuiltInProperties", name, texts);
        }
    }
}
