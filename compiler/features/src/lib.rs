//! Decides what a program can find by name, and stores that in the snapshot for `rimage.rt.reflect`.
//!
//! There are three sources of registrations: calls whose arguments are constants (`calls`), metadata whose condition
//! holds (`entries`), and the rules that `library/` declares for the JDK (`rules`). Each learns what the analysis has
//! reached through `events`. A registration only fills fields of mirrors, so it costs an image nothing unless reachable
//! code reads those fields.

mod arguments;
mod calls;
mod entries;
mod events;
mod exclusions;
mod files;
mod heap_objects;
mod inference;
mod lenient;
mod native_libraries;
mod open;
mod proxies;
mod registry;
mod resources;
mod rules;
mod serialization;
mod services;
mod sources;
mod user_features;

use std::ops::ControlFlow;

use rimage_analysis::{Access, Feature, Reached};
use rimage_classpath::ClassPath;
use rimage_snapshot::Snapshot;
use rimage_universe::well_known::reflective::Lookup;
use rimage_universe::{ClassId, Origin, Universe};

pub use open::Carried;
use registry::Registry;
pub use sources::{Options, Preserve};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    ClassPath(#[from] rimage_classpath::Error),
    #[error(transparent)]
    Metadata(#[from] rimage_metadata::Error),
    #[error("cannot read the metadata {0}: {1}")]
    Io(String, std::io::Error),
    #[error("{0}")]
    Option(String),
}

pub struct Features {
    registry: Registry,
    entries: entries::Entries,
    calls: calls::Calls,
    lenient: lenient::Lenient,
    rules: rules::Rules,
    user_features: user_features::UserFeatures,
    pub warnings: Vec<String>,
    added_modules: Vec<String>,
    watches_definitions: bool,
    has_interpreter: bool,
    /// The call that needs an open image, if the options ask to watch for one. The analysis ends early once it is set.
    pub definition: Option<String>,
    /// It is filled when the analysis of an open image ends.
    pub carried: Carried,
}

impl Features {
    pub fn new(class_path: &ClassPath, options: &Options) -> Result<Features, Error> {
        let files = files::Files::new(class_path)?;
        let metadata = sources::read(class_path, &files, options)?;
        let mut registry = Registry::new(
            files,
            metadata.excluded_resources,
            metadata.denied_serialization,
            options.unprovided.clone(),
        );
        registry.on_object(heap_objects::support);
        Ok(Features {
            registry,
            entries: entries::Entries::new(metadata.entries),
            calls: calls::Calls::default(),
            lenient: lenient::Lenient::default(),
            rules: rules::Rules::new(),
            user_features: user_features::UserFeatures::default(),
            warnings: metadata.warnings,
            watches_definitions: options.watches_definitions,
            has_interpreter: false,
            definition: None,
            added_modules: options.added_modules.clone(),
            carried: Carried::default(),
        })
    }

    /// Makes the users' features with these class names, and runs them up to the analysis.
    pub fn start(&mut self, universe: &mut Universe, snapshot: &mut Snapshot, names: &[String]) {
        self.user_features.start(universe, snapshot, names);
    }

    /// The program's reachable reflective calls whose arguments are not all constants, sorted.
    pub fn unresolved(&self) -> Vec<String> {
        self.calls.unresolved.iter().cloned().collect()
    }

    /// The classes that inference has taken up, each with the reason.
    pub fn inferred_classes(&self) -> Vec<(ClassId, String)> {
        self.registry.inferred.iter().map(|(&class, why)| (class, why.to_string())).collect()
    }

    /// The lookups whose results inference had to guess: what each looks up, and the class that makes it.
    pub fn guessed_lookups(&self, universe: &Universe) -> Vec<(Lookup, ClassId)> {
        self.registry.unresolved.iter().map(|it| (it.lookup, universe[it.caller].owner)).collect()
    }

    /// The indices of the jars and folders of which the image holds a file.
    pub fn entries_with_resources(&self, universe: &Universe, snapshot: &Snapshot) -> impl Iterator<Item = usize> {
        self.registry.resources.iter().filter_map(move |((_, container), &resource)| match container {
            files::Container::Entry(index) if snapshot.named_field(universe, resource, "isFolder").is_zero() => {
                Some(*index)
            }
            _ => None,
        })
    }

    /// The name, the size and the source of each file that is registered as a resource.
    pub fn resources(&self, universe: &Universe, snapshot: &Snapshot) -> Vec<(String, u64, String)> {
        let is_file = |&(_, &resource): &(_, &_)| snapshot.named_field(universe, resource, "isFolder").is_zero();
        let describe = |((name, container), &resource): (&(String, _), _)| {
            let size = snapshot.named_field(universe, resource, "bytes").object().map_or(0, |it| snapshot.length(it));
            let source = match container {
                files::Container::Module(module) => Some(module.clone()),
                files::Container::Entry(index) => universe
                    .class_path()
                    .paths()
                    .nth(*index)
                    .and_then(|path| Some(path.file_name()?.display().to_string())),
            };
            (name.clone(), size.into(), source.unwrap_or_else(|| "the class path".into()))
        };
        self.registry.resources.iter().filter(is_file).map(describe).collect()
    }

    /// The first file on the class path that could not be read.
    pub fn take_error(&mut self) -> Option<Error> {
        self.registry.error.take().map(Error::from)
    }
}

impl Feature for Features {
    fn extend(&mut self, access: &mut Access, news: Vec<Reached>) -> ControlFlow<()> {
        if access.universe().options.is_open && !std::mem::replace(&mut self.has_interpreter, true) {
            open::reach_interpreter(access);
        }
        self.user_features.note_methods(access, &news);
        for reached in news {
            self.entries.note_reached(access, reached);
            if let Reached::Method(method) = reached {
                self.calls.method_reached(access.universe(), method);
                self.rules.method_reached(access, method);
            }
            self.registry.announce(events::Event::Reached(reached));
        }
        self.user_features.during_analysis(&self.entries, access);
        user_features::grant_requests(&mut self.entries, &mut self.registry, access);
        self.entries.apply(&mut self.registry, access);
        self.calls.resolve(&mut self.registry, access);
        self.lenient.apply(&self.calls.unresolved_kinds, &mut self.registry, access.universe());
        self.rules.apply(&mut self.registry, access);
        self.definition = self.watches_definitions.then(|| self.rules.definition(access)).flatten();
        if self.definition.is_some() {
            return ControlFlow::Break(());
        }
        self.registry.dispatch(access);
        if access.universe().options.dumps_heap {
            keep_fields_for_heap_dumps(access);
        }
        self.registry.store_member_lists(access);
        ControlFlow::Continue(())
    }

    fn conclude(&mut self, access: &mut Access) -> bool {
        self.registry.release_resources(access) | self.user_features.after_analysis(access)
    }

    fn finish(&mut self, access: &mut Access) {
        if access.universe().options.is_open {
            match Carried::find(access, &self.added_modules) {
                Ok(carried) => self.carried = carried,
                Err(error) => self.registry.error = Some(error),
            }
            self.registry.carry_resources(access, &self.carried.modules);
        }
        self.registry.store_tables(access);
    }
}

/// A heap dump shows only the fields that count as read, so every field that the application uses must count.
fn keep_fields_for_heap_dumps(access: &mut Access) {
    let mut fields = access.accessed_fields();
    fields.retain(|&field| access.universe()[access.universe()[field].owner].origin == Origin::Application);
    fields.sort_unstable();
    fields.into_iter().for_each(|field| access.read(field));
}
