//! Makes a snapshot in which the JDK has started. The steps themselves are Java: `rimage.rt.Boot`.

use std::collections::{BTreeMap, BTreeSet};

use cranelift_entity::SecondaryMap;
use rimage_universe::{ClassId, FieldId, Universe};

use crate::Snapshot;
use crate::choices::{Choice, Choices, Time};
use crate::heap::Heap;
use crate::mirrors::Mirrors;
use crate::policy::Trust;
use crate::strings::Strings;
use crate::transaction::Transaction;

#[derive(Clone, Debug)]
pub struct BootOptions {
    /// The value of the property `os.arch`.
    pub os_arch: String,
    pub page_size: u32,
    /// System properties that the image starts with.
    pub properties: Vec<(String, String)>,
}

impl Default for BootOptions {
    fn default() -> BootOptions {
        BootOptions { os_arch: "amd64".to_owned(), page_size: 4096, properties: Vec::new() }
    }
}

/// What the user says about class initialization.
#[derive(Clone, Debug, Default)]
pub struct InitializationOptions {
    pub choices: Vec<Choice>,
    /// The leaks that the image heap may hold, by name.
    pub allowed: Vec<String>,
    pub detects_directories: bool,
    /// What build-time code finds in the environment, over the builder's own variables.
    pub variables: BTreeMap<String, String>,
    /// Binary names.
    pub traced_classes: Vec<String>,
    pub traced_instances: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this JDK has no {0}; rimage needs a class library of OpenJDK 25")]
    Missing(String),
    #[error("the JDK does not start at build time: {0}")]
    Boot(String),
}

/// The system properties that build-time code can see.
pub struct Properties {
    /// Those given to the build, and the builder's own under `rimage.`.
    pub values: BTreeMap<String, String>,
    /// The keys that committed initializers have read.
    pub fixed: BTreeSet<String>,
    /// The environment variables given to the build.
    pub variables: BTreeMap<String, String>,
    /// `rimage.rt.SystemProperties.fixed`
    fixed_field: FieldId,
    /// Keys and values by turns, and `rimage.rt.SystemProperties.given`.
    given: Vec<String>,
    given_field: FieldId,
}

pub fn required_class(universe: &mut Universe, name: &str) -> Result<ClassId, Error> {
    universe.load(name).map_err(|error| Error::Missing(format!("usable class {name} ({error})")))
}

pub fn required_field(universe: &mut Universe, class: &str, name: &str) -> Result<FieldId, Error> {
    let owner = required_class(universe, class)?;
    universe.declared_field(owner, name).ok_or_else(|| Error::Missing(format!("field {class}.{name}")))
}

impl Snapshot {
    pub fn boot(universe: &mut Universe, options: &BootOptions) -> Result<Snapshot, Error> {
        let mut values: BTreeMap<_, _> = options.properties.iter().cloned().collect();
        let given: Vec<String> = values.iter().flat_map(|(key, value)| [key.clone(), value.clone()]).collect();
        values.insert("rimage.arch".to_owned(), options.os_arch.clone());
        values.insert("rimage.pageSize".to_owned(), options.page_size.to_string());
        values.extend(universe.settings.iter().map(|(key, value)| (format!("rimage.{key}"), value.clone())));
        let fixed_field = required_field(universe, "rimage/rt/SystemProperties", "fixed")?;
        let given_field = required_field(universe, "rimage/rt/SystemProperties", "given")?;

        let heap = Heap::new();
        let mut snapshot = Snapshot {
            transaction: Transaction::new(&heap, Trust::Boot),
            heap,
            statics: Default::default(),
            strings: Strings::new(universe)?,
            reflection: Default::default(),
            mirrors: Mirrors::new(universe)?,
            classes: SecondaryMap::new(),
            properties: Properties {
                values,
                fixed: BTreeSet::new(),
                variables: BTreeMap::new(),
                fixed_field,
                given: given.clone(),
                given_field,
            },
            bodies: Default::default(),
            stack: Default::default(),
            changes: Default::default(),
            is_choosing: false,
            is_replacing: false,
            reachable: None,
            backstage: Default::default(),
            values: Default::default(),
            requests: Vec::new(),
            written_fields: None,
            choices: Default::default(),
            attempt: Default::default(),
            host: Default::default(),
            hazards: Default::default(),
            sites: Default::default(),
            record: Default::default(),
            assumed_constant: Default::default(),
            errors: Default::default(),
        };

        snapshot.store_texts(universe, given_field, given.iter().map(String::as_str));
        snapshot.store_fixed_properties(universe);

        let boot = required_class(universe, "rimage/rt/Boot")?;
        snapshot
            .transact(universe, Trust::Boot, |snapshot, universe| snapshot.ensure_initialized(universe, boot))
            .map_err(|deferral| Error::Boot(deferral.0.to_string()))?;
        Ok(snapshot)
    }

    /// Takes the user's choices, and initializes the classes that are named for build time.
    /// [`Snapshot::take_errors`] reports what fails.
    pub fn choose(&mut self, universe: &mut Universe, options: InitializationOptions) {
        self.properties.variables = options.variables;
        (self.hazards.allowed, self.hazards.detects_directories) = (options.allowed, options.detects_directories);
        (self.record.traced_classes, self.record.traced_instances) = (options.traced_classes, options.traced_instances);
        for choice in options.choices.iter().filter(|choice| choice.time == Time::Run) {
            if universe.loaded(&choice.name.replace('.', "/")).is_some_and(|class| self.is_committed(class)) {
                let Choice { name, source, .. } = choice;
                universe.add_warning(format!(
                    "--initialize-at-run-time={name} (from {source}) has no effect: the JDK cannot start without that class"
                ));
            }
        }
        if !options.choices.is_empty() {
            self.add_choices(universe, options.choices);
        }
    }

    /// For before the analysis.
    pub(crate) fn add_choices(&mut self, universe: &mut Universe, more: Vec<Choice>) {
        let (choices, named) = match Choices::new(universe, [self.choices.all.clone(), more].concat()) {
            Ok(both) => both,
            Err(conflict) => return self.errors.push(conflict),
        };
        self.choices = choices;
        for class in self.classes.keys() {
            if self.deferral(class).is_some() && matches!(self.choices.verdict(universe, class), Some((Time::Build, _)))
            {
                self.classes[class] = Default::default();
            }
        }
        self.initialize_chosen(universe, &named);
    }

    /// As `-D` does, unless that has.
    pub(crate) fn give_property(&mut self, universe: &mut Universe, key: String, value: String) {
        if !self.properties.values.contains_key(&key) {
            self.properties.values.insert(key.clone(), value.clone());
            self.properties.given.extend([key, value]);
            let given = self.properties.given.clone();
            self.store_texts(universe, self.properties.given_field, given.iter().map(String::as_str));
        }
    }

    pub(crate) fn store_fixed_properties(&mut self, universe: &mut Universe) {
        let keys = self.properties.fixed.clone();
        self.store_texts(universe, self.properties.fixed_field, keys.iter().map(String::as_str));
    }

    fn store_texts<'a>(&mut self, universe: &mut Universe, field: FieldId, texts: impl Iterator<Item = &'a str>) {
        let strings: Vec<_> = texts.map(|text| self.interned_text(universe, text)).collect();
        self.store_strings(universe, field, &strings);
    }
}
