//! The names of the files on the class path and in the JDK.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use rimage_classpath::{ClassPath, Error, starting_with};
use rimage_snapshot::service_file;
use rimage_universe::{ClassId, Name, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

/// A jar or folder by its index among those of the program, or a module of the JDK.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Container {
    Module(String),
    Entry(usize),
}

/// The sorted names in one container.
pub type Listing = (Container, Vec<String>);

#[derive(Default)]
pub struct Files {
    pub application: Vec<Listing>,
    /// The names in all the application's containers, so that one lookup serves for all of them.
    pub names: FxHashSet<String>,
    /// The name in `META-INF/services` of each service that has providers, even if only a module declares them.
    pub service_files: FxHashSet<String>,
    /// The JDK's files are listed on first use, since most builds do not need them.
    jdk: OnceCell<Vec<Listing>>,
    /// The application's classes that directly extend or implement each type. This too is filled on first use.
    subtypes: OnceCell<FxHashMap<Name, Vec<String>>>,
}

impl Files {
    pub fn new(class_path: &ClassPath) -> Result<Files, Error> {
        let listings = class_path.list()?;
        let declared = class_path.modules().iter().flat_map(|module| module.provides()).map(|it| service_file(it.0));
        let folder = service_file("");
        let listed = listings.iter().flat_map(|names| starting_with(names, &folder)).map(str::to_owned);
        Ok(Files {
            names: listings.iter().flatten().cloned().collect(),
            service_files: declared.chain(listed).collect(),
            application: listings
                .into_iter()
                .enumerate()
                .map(|(index, names)| (Container::Entry(index), names))
                .collect(),
            ..Files::default()
        })
    }

    /// Whether the application has a class with this internal name.
    pub fn has_class(&self, name: &str) -> bool {
        self.names.contains(&format!("{name}.class"))
    }

    /// The internal names of the application's subtypes of a type. This loads no class.
    pub fn subtypes(&self, universe: &Universe, base: ClassId) -> BTreeSet<&str> {
        let direct = self.subtypes.get_or_init(|| {
            let mut direct: FxHashMap<Name, Vec<String>> = FxHashMap::default();
            for class in self.application.iter().flat_map(|it| &it.1).filter_map(|file| file.strip_suffix(".class")) {
                universe
                    .peek_supertypes(class)
                    .into_iter()
                    .for_each(|it| direct.entry(it).or_default().push(class.into()));
            }
            direct
        });
        let (mut pending, mut found) = (Vec::from_iter(direct.get(&universe[base].name)), BTreeSet::new());
        while let Some(classes) = pending.pop() {
            pending
                .extend(classes.iter().filter(|it| found.insert(it.as_str())).filter_map(|it| direct.get(it.as_str())));
        }
        found
    }

    pub fn jdk(&self, class_path: &ClassPath) -> &[Listing] {
        self.jdk.get_or_init(|| {
            let names = class_path.list_jdk();
            let modules = names.chunk_by(|a, b| a.0 == b.0);
            modules
                .map(|files| (Container::Module(files[0].0.clone()), files.iter().map(|file| file.1.clone()).collect()))
                .collect()
        })
    }

    /// Lists the module with that name. If there is none, the jar may be on the class path, so this lists all entries.
    pub fn in_module(&self, class_path: &ClassPath, module: Option<&str>) -> &[Listing] {
        let Some(module) = module.filter(|module| class_path.modules().named(module).is_some()) else {
            return &self.application;
        };
        if let Some(index) = (0..self.application.len()).find(|&index| class_path.module_at(index) == Some(module)) {
            return &self.application[index..=index];
        }
        let listings = self.jdk(class_path);
        let found = listings.iter().find(|listing| matches!(&listing.0, Container::Module(name) if name == module));
        found.map_or(&[], std::slice::from_ref)
    }
}

impl Container {
    pub fn read(&self, class_path: &ClassPath, name: &str) -> Result<Option<Vec<u8>>, Error> {
        match self {
            Container::Module(module) => class_path.module_resource(module, name),
            Container::Entry(index) => class_path.read_at(*index, name),
        }
    }
}

/// Every folder that leads to a file, without a final slash. The root is the empty name.
pub fn folders_of(name: &str) -> impl Iterator<Item = &str> {
    std::iter::once("").chain(name.match_indices('/').map(|(end, _)| &name[..end]))
}
