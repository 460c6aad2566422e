//! Decides which files an open image carries, and gives the analysis the interpreter's code.

use std::collections::BTreeSet;

use rimage_analysis::Access;
use rimage_classfile::layout::{Pool, Reader, tag};
use rimage_classpath::{ClassPath, Error};
use rimage_ir::Const;
use rimage_universe::{ClassId, Origin};

use crate::files::Container;
use crate::registry::Registry;

/// All that the interpreter calls while it loads a class must be compiled, or it would need itself to do so.
pub fn reach_interpreter(access: &mut Access) {
    // The image will hold these classes initialized, and the analysis should see what they leave in the heap.
    let (universe, snapshot) = access.parts();
    for name in universe.changed_classes() {
        let owner = universe.class_path().modules().owner_of_file(&format!("{name}.class"));
        if owner.is_some_and(|module| &*module.name == "java.base")
            && let Ok(class) = universe.load(&name)
        {
            snapshot.initialize(universe, class);
        }
    }
    for (class, name) in
        [("Links", "frameFor"), ("Links", "callRef"), ("TypeTests", "checkCast"), ("Definition", "define")]
    {
        let method = access.parts().0.open_helper(class, name);
        access.call(method);
    }
}

/// What reflection may call should be compiled, though an open image calls it without the invoker.
pub fn reach_target(access: &mut Access, invoker: Const) {
    if let Some(invoker) = invoker.object().filter(|_| access.universe().options.is_open) {
        access.reach(invoker);
        let methods = access.universe()[access.snapshot().class_of(invoker)].methods.clone();
        methods.into_iter().for_each(|method| access.call(method));
    }
}

/// What an open image holds of the JDK, beyond the compiled classes.
#[derive(Clone, Default)]
pub struct Carried {
    /// The modules whose classes the analysis has used, code on the class path names or an option adds, with those that
    /// they read.
    pub modules: BTreeSet<String>,
    /// The classes of other modules that a descriptor or a text on the class path names. Reflection loads those, and
    /// libraries probe for them.
    pub classes: Vec<ClassId>,
}

impl Carried {
    pub fn find(access: &mut Access, added: &[String]) -> Result<Carried, Error> {
        let mentions = Mentions::of(access.universe().class_path())?;
        let modules = named_modules(access, added, mentions.modules);
        let others = mentions.classes.into_iter().filter(|(module, _)| !modules.contains(module));
        let classes = others.filter_map(|(_, name)| access.parts().0.load(&name).ok()).collect();
        Ok(Carried { modules, classes })
    }
}

fn named_modules(access: &Access, added: &[String], mut names: BTreeSet<String>) -> BTreeSet<String> {
    let (universe, class_path) = (access.universe(), access.universe().class_path());
    let used = universe.classes().filter(|&class| access.is_used(class));
    names.extend(used.filter_map(|class| match &universe[class].origin {
        Origin::Jdk { module } => Some(module.to_string()),
        _ => None,
    }));
    // Much generated code uses `sun.misc.Unsafe`, and its module is small.
    names.insert("jdk.unsupported".into());
    names.extend(added.iter().cloned());
    let (modules, is_all) = (class_path.modules(), added.iter().any(|it| it == "ALL-SYSTEM" || it == "ALL-DEFAULT"));
    let mut found =
        Vec::from_iter(modules.iter().filter(|it| it.location.is_none() && (is_all || names.contains(&*it.name))));
    let mut next = 0;
    while let Some(&reader) = found.get(next) {
        let is_new =
            |it: &&rimage_classpath::Module| it.location.is_none() && found.iter().all(|known| known.name != it.name);
        found.extend(Vec::from_iter(modules.iter().filter(is_new).filter(|&it| modules.reads(Some(reader), Some(it)))));
        next += 1;
    }
    found.iter().map(|module| module.name.to_string()).collect()
}

/// What the class path's constant pools name of the JDK.
#[derive(Default)]
struct Mentions {
    /// The modules of the classes that have an entry of their own.
    modules: BTreeSet<String>,
    /// The module and the name of each class in a descriptor, a signature or a text.
    classes: BTreeSet<(String, String)>,
}

impl Mentions {
    fn of(class_path: &ClassPath) -> Result<Mentions, Error> {
        let mut mentions = Mentions::default();
        for (index, files) in class_path.list()?.iter().enumerate() {
            for file in files.iter().filter(|file| file.ends_with(".class")) {
                let bytes = class_path.read_at(index, file)?.unwrap_or_default();
                let mut reader = Reader::new(&bytes);
                let count = reader.take(8).and_then(|_| reader.u16());
                if let Some(pool) = count.and_then(|count| Pool::read(&mut reader, count)) {
                    mentions.add(class_path, &pool);
                }
            }
        }
        Ok(mentions)
    }

    fn add(&mut self, class_path: &ClassPath, pool: &Pool) {
        let module_of = |name: &str| {
            let owner = class_path.modules().owner(rimage_classfile::package_of(name))?;
            (owner.location.is_none() && &*owner.name != "java.base").then(|| owner.name.to_string())
        };
        let mut add_class = |name: &str| self.classes.extend(module_of(name).map(|module| (module, name.to_owned())));
        for entry in &pool.0 {
            let named = || pool.text(Reader::new(entry.body).u16()?);
            match entry.tag {
                tag::CLASS => self.modules.extend(named().and_then(module_of)),
                tag::STRING => named().into_iter().for_each(|text| add_class(&text.replace('.', "/"))),
                tag::UTF8 => {
                    let parts = str::from_utf8(entry.body).unwrap_or_default().split([';', '<']);
                    parts.filter_map(|part| part.split_once('L')).for_each(|(_, name)| add_class(name));
                }
                _ => {}
            }
        }
    }
}

impl Registry {
    /// Adds every resource of the class path and of the modules.
    pub fn carry_resources(&mut self, access: &mut Access, modules: &BTreeSet<String>) {
        let is_carried = |container: &Container| matches!(container, Container::Module(name) if modules.contains(name));
        let of_jdk = self.files.jdk(access.universe().class_path()).iter().filter(|listing| is_carried(&listing.0));
        for (container, names) in Vec::from_iter(of_jdk.chain(&self.files.application).cloned()) {
            for name in names.into_iter().filter(|name| !name.ends_with(".class")) {
                self.unless_excluded(access, name, container.clone());
            }
        }
    }
}
