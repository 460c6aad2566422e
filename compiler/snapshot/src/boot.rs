//! Makes a snapshot in which the JDK has started. The steps themselves are Java: `rimage.rt.Boot`.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use rimage_universe::{ClassId, FieldId, Universe};

use crate::Snapshot;
use crate::choices::{Choice, Choices, Time};
use crate::heap::Heap;
use crate::mirrors::Mirrors;
use crate::policy::Trust;
use crate::properties::Properties;
use crate::strings::Strings;
use crate::transaction::Transaction;

#[derive(Clone, Debug)]
pub struct BootOptions {
    /// The value of the property `os.arch`.
    pub os_arch: String,
    pub page_size: u32,
    /// The system properties that build-time code sees.
    pub properties: Vec<(String, String)>,
    /// Those that every run starts with.
    pub run_properties: Vec<(String, String)>,
}

impl Default for BootOptions {
    fn default() -> BootOptions {
        BootOptions { os_arch: "amd64".to_owned(), page_size: 4096, properties: Vec::new(), run_properties: Vec::new() }
    }
}

/// What build-time code is told of the target.
pub(crate) struct Machine {
    pub os_arch: String,
    pub page_size: u32,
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

pub fn required_class(universe: &mut Universe, name: &str) -> Result<ClassId, Error> {
    universe.load(name).map_err(|error| Error::Missing(format!("usable class {name} ({error})")))
}

pub fn required_field(universe: &mut Universe, class: &str, name: &str) -> Result<FieldId, Error> {
    let owner = required_class(universe, class)?;
    universe.declared_field(owner, name).ok_or_else(|| Error::Missing(format!("field {class}.{name}")))
}

impl Snapshot {
    pub fn boot(universe: &mut Universe, options: &BootOptions) -> Result<Snapshot, Error> {
        let properties = Properties::new(universe, options)?;
        let heap = Heap::new();
        let mut snapshot = Snapshot {
            transaction: Transaction::new(&heap, Trust::Boot),
            heap,
            statics: Default::default(),
            strings: Strings::new(universe)?,
            reflection: Default::default(),
            mirrors: Mirrors::new(universe)?,
            classes: SecondaryMap::new(),
            machine: Machine { os_arch: options.os_arch.clone(), page_size: options.page_size },
            properties,
            bodies: Default::default(),
            stack: Default::default(),
            changes: Default::default(),
            is_choosing: false,
            is_replacing: false,
            reachable: None,
            build_only: Default::default(),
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

        snapshot.store_default_properties(universe);
        snapshot.store_fixed_properties(universe, &[]);

        let boot = required_class(universe, "rimage/rt/Boot")?;
        snapshot
            .transact(universe, Trust::Boot, |snapshot, universe| snapshot.ensure_initialized(universe, boot))
            .map_err(|deferral| Error::Boot(deferral.0.to_string()))?;
        snapshot.keep_boot_properties(universe);
        universe.options.parts.clone().into_iter().try_for_each(|part| snapshot.include_part(universe, part))?;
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
}
