//! The system properties of build-time code, and what the image records of them.
//!
//! Invariant: the value of a property that is for the build alone is in no table here, unless the image holds it anyway.

use std::collections::{BTreeMap, BTreeSet};

use rimage_ir::ObjId;
use rimage_universe::{FieldId, Universe};

use crate::Snapshot;
use crate::boot::{BootOptions, Error, required_field};
use crate::host::user_property;

/// Who has read a property at build time, which decides what a run may do to it. The strictest is last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reader {
    /// The JDK, which on a JVM too reads it before `main`.
    Startup,
    /// A class that a jar or a feature has chosen for build time.
    ChosenByLibrary,
    /// A class that the user has chosen.
    ChosenByUser,
    /// A class of the JDK that a JVM initializes on first use.
    Jdk,
}

/// Keys that have been read, each with its strictest reader.
#[derive(Default)]
pub struct Readings(BTreeMap<String, Reader>);

impl Readings {
    pub fn add(&mut self, key: String, reader: Reader) {
        let strictest = self.0.entry(key).or_insert(reader);
        *strictest = reader.max(*strictest);
    }

    pub fn append(&mut self, other: &mut Readings) {
        std::mem::take(&mut other.0).into_iter().for_each(|(key, reader)| self.add(key, reader));
    }
}

/// The fields of `rimage.rt.lang.BuiltInProperties`, whose source says what each holds.
const TABLES: [&str; 5] = ["keys", "values", "withheld", "refusedLater", "ignoredLater"];

pub struct Properties {
    /// What build-time code sees: all that the build was given.
    pub values: BTreeMap<String, String>,
    /// What committed initializers have read.
    pub fixed: Readings,
    /// The environment variables given to the build.
    pub variables: BTreeMap<String, String>,
    /// What every run starts with, and `rimage.rt.lang.SystemProperties.given`.
    defaults: BTreeMap<String, String>,
    defaults_field: FieldId,
    table_fields: Vec<FieldId>,
}

impl Properties {
    pub fn new(universe: &mut Universe, options: &BootOptions) -> Result<Properties, Error> {
        let tables = TABLES.iter().map(|name| required_field(universe, "rimage/rt/lang/BuiltInProperties", name));
        Ok(Properties {
            values: options.properties.iter().cloned().collect(),
            fixed: Readings::default(),
            variables: BTreeMap::new(),
            defaults: options.run_properties.iter().cloned().collect(),
            table_fields: tables.collect::<Result<_, _>>()?,
            defaults_field: required_field(universe, "rimage/rt/lang/SystemProperties", "given")?,
        })
    }
}

impl Snapshot {
    /// As `rimage build -D` does, unless that has.
    pub(crate) fn give_property(&mut self, universe: &mut Universe, key: String, value: String) {
        self.properties.values.entry(key.clone()).or_insert_with(|| value.clone());
        self.properties.defaults.entry(key).or_insert(value);
        self.store_default_properties(universe);
    }

    /// The boot stores what it reads, such as the default charset, so the run's properties must say the same.
    pub(crate) fn keep_boot_properties(&mut self, universe: &mut Universe) {
        let Properties { values, fixed, defaults, .. } = &mut self.properties;
        defaults.extend(fixed.0.keys().filter_map(|key| Some((key.clone(), values.get(key)?.clone()))));
        self.store_default_properties(universe);
    }

    pub(crate) fn store_default_properties(&mut self, universe: &mut Universe) {
        let pairs = self.properties.defaults.iter().flat_map(|(key, value)| [key.clone(), value.clone()]).collect();
        self.store_texts(universe, self.properties.defaults_field, pairs);
    }

    /// `reached` are the image's objects.
    pub(crate) fn store_fixed_properties(&mut self, universe: &mut Universe, reached: &[ObjId]) {
        let mut stored: Option<BTreeSet<String>> = None;
        let mut tables: [Vec<String>; TABLES.len()] = Default::default();
        let [keys, values, withheld, refused_later, ignored_later] = &mut tables;
        for (key, &reader) in &self.properties.fixed.0 {
            let is_chosen = matches!(reader, Reader::ChosenByLibrary | Reader::ChosenByUser);
            let given = self.properties.values.get(key);
            // The JDK reads only tuning properties. What a chosen class reads may be a secret.
            let is_withheld = given.is_some_and(|value| {
                is_chosen
                    && self.properties.defaults.get(key) != Some(value)
                    && !stored.get_or_insert_with(|| self.kept_texts(universe, reached)).contains(value)
            });
            keys.push(key.clone());
            if is_withheld {
                withheld.push(key.clone());
            } else if let Some(value) = given.cloned().or_else(|| user_property(key).filter(|_| is_chosen)) {
                values.extend([key.clone(), value]);
            }
            match reader {
                Reader::Startup => {}
                Reader::ChosenByLibrary => ignored_later.push(key.clone()),
                Reader::ChosenByUser | Reader::Jdk => refused_later.push(key.clone()),
            }
        }
        for (field, texts) in self.properties.table_fields.clone().into_iter().zip(tables) {
            self.store_texts(universe, field, texts);
        }
    }

    /// The strings that chosen classes have made and left in the image.
    fn kept_texts(&self, universe: &Universe, reached: &[ObjId]) -> BTreeSet<String> {
        let made = reached.iter().filter(|&&object| self.heap[object].is_kept && self.heap[object].maker.is_some());
        made.filter_map(|&object| self.text(universe, object)).collect()
    }

    fn store_texts(&mut self, universe: &mut Universe, field: FieldId, texts: Vec<String>) {
        let strings: Vec<_> = texts.iter().map(|text| self.interned_text(universe, text)).collect();
        self.store_strings(universe, field, &strings);
    }
}
