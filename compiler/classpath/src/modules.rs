//! The boot layer: which modules there are, and what each may use.
//!
//! The program `rimage.tables.Modules` has the JDK resolve it, so the rules, the names of automatic modules and the
//! errors are HotSpot's. No code of the module path runs. `rimage.rt.loaders.Modules` gives the formats of the tables.

use std::env;
use std::path::{self, PathBuf};
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use crate::{ClassPath, Entry, Error, Jar};

const PROGRAM: &str = "Modules";
const GRAPH: &str = "graph";
const CONCEALED_PROXIES: &str = "com/sun/proxy/";
/// In place of a module's name: the class path.
pub const ALL_UNNAMED: &str = "ALL-UNNAMED";
/// The fields of `java.lang.Module` that the builder fills with the columns of the same names.
pub const MODULE_TABLES: [&str; 5] = ["versionText", "packageTable", "readTable", "useTable", "declarationTable"];

/// The options of `java` that decide which modules are resolved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roots {
    pub module_path: Vec<PathBuf>,
    pub main: Option<String>,
    pub added: Vec<String>,
    pub limited: Vec<String>,
}

/// In the order in which `ServiceLoader` asks them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loader {
    Application,
    Platform,
    Boot,
}

impl Loader {
    const ALL: [Loader; 3] = [Loader::Application, Loader::Platform, Loader::Boot];

    /// As HotSpot's errors call it.
    pub fn name(self) -> &'static str {
        match self {
            Loader::Application => "app",
            Loader::Platform => "platform",
            Loader::Boot => "bootstrap",
        }
    }
}

/// The loader for which a proxy class of public interfaces is made. Each has a dynamic module, as on HotSpot.
/// Numbered as in `rimage.rt.reflect.Proxies`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ProxyHome {
    Application,
    Platform,
    Boot,
    /// A loader that the program makes, which is known only at run time.
    Custom,
}

impl ProxyHome {
    pub const ALL: [ProxyHome; 4] = [ProxyHome::Application, ProxyHome::Platform, ProxyHome::Boot, ProxyHome::Custom];

    pub fn of(loader: Loader) -> ProxyHome {
        ProxyHome::ALL[loader as usize]
    }

    /// The internal name of one of its module's two packages.
    pub fn package(self, is_exported: bool) -> String {
        format!("{}jdk/proxy{}", if is_exported { "" } else { CONCEALED_PROXIES }, self as usize + 1)
    }

    fn module(self) -> Module {
        let [exported, concealed] = [true, false].map(|is_exported| self.package(is_exported).replace('/', "."));
        let packages = format!(";{concealed}::;{exported}:*:;");
        let declaration = "modifiers ,SYNTHETIC,;requires java.base ,MANDATED, ";
        let loader = Loader::ALL.get(self as usize).copied().unwrap_or(Loader::Application);
        Module {
            name: exported.into(),
            loader,
            location: None,
            tables: ["", &packages, ",", ",", declaration].map(Into::into),
        }
    }
}

pub struct Module {
    pub name: Arc<str>,
    pub loader: Loader,
    /// Its jar or folder. `None` for a module of the JDK.
    pub location: Option<PathBuf>,
    tables: [String; MODULE_TABLES.len()],
}

impl Module {
    fn parse(line: &str) -> Option<Module> {
        let mut columns = line.split('\t');
        let (name, loader, location) = (columns.next()?, columns.next()?, columns.next()?);
        let path = || PathBuf::from(&*percent_decode_str(location.trim_end_matches('/')).decode_utf8_lossy());
        Some(Module {
            name: name.into(),
            loader: Loader::ALL.into_iter().find(|it| it.name() == loader)?,
            location: (!location.is_empty()).then(path),
            tables: columns.map(str::to_owned).collect::<Vec<_>>().try_into().ok()?,
        })
    }

    /// # Panics
    /// If the name is not one of [`MODULE_TABLES`].
    pub fn table(&self, name: &str) -> &str {
        &self.tables[MODULE_TABLES.iter().position(|table| *table == name).expect("a module has such a table")]
    }

    /// Empty if it has none.
    pub fn version(&self) -> &str {
        self.table("versionText")
    }

    pub fn is_automatic(&self) -> bool {
        self.table("useTable") == "*"
    }

    pub fn main_class(&self) -> Option<&str> {
        self.declarations("main").next()
    }

    /// Each service with its providers, by binary name.
    pub fn provides(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = &str>)> {
        let services = self.declarations("provides").filter_map(|line| line.split_once(' '));
        services.map(|(service, providers)| (service, providers.split(',')))
    }

    fn declarations(&self, keyword: &'static str) -> impl Iterator<Item = &str> {
        self.table("declarationTable").split(';').filter_map(move |line| line.strip_prefix(keyword)?.strip_prefix(' '))
    }
}

struct Package {
    module: usize,
    exported_to: String,
    open_to: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Right {
    Reads,
    Exports,
    Opens,
    NativeAccess,
}

/// What an option adds to a module's declaration.
#[derive(Clone, Debug)]
pub struct Grant {
    pub right: Right,
    pub module: String,
    /// With dots. Empty unless it is exported or opened.
    pub package: String,
    /// A module's name, or [`ALL_UNNAMED`].
    pub target: String,
}

#[derive(Default)]
pub struct Modules {
    pub(crate) roots: Roots,
    /// In name order.
    all: Vec<Module>,
    /// Those of proxy classes, which are in no layer.
    dynamic: Vec<Module>,
    /// By internal name.
    packages: FxHashMap<String, Package>,
    grants: Vec<Grant>,
}

fn admits(targets: &str, module: Option<&Module>) -> bool {
    matches!(targets, "*" | "!") || module.is_some_and(|module| targets.split(',').any(|name| *name == *module.name))
}

impl Modules {
    fn parse(roots: Roots, graph: &str) -> Option<Modules> {
        let all: Vec<Module> = graph.lines().map(Module::parse).collect::<Option<_>>()?;
        let mut packages = FxHashMap::default();
        for (module, declared) in all.iter().enumerate() {
            for entry in declared.table("packageTable").split(';').filter(|entry| !entry.is_empty()) {
                let mut parts = entry.split(':').map(str::to_owned);
                let (name, exported_to, open_to) = (parts.next()?, parts.next()?, parts.next()?);
                packages.insert(name.replace('.', "/"), Package { module, exported_to, open_to });
            }
        }
        let reads_class_path = |module: &Module| Grant {
            right: Right::Reads,
            module: module.name.to_string(),
            package: String::new(),
            target: ALL_UNNAMED.into(),
        };
        let grants = all.iter().filter(|module| module.is_automatic()).map(reads_class_path).collect();
        Some(Modules { roots, all, dynamic: ProxyHome::ALL.map(ProxyHome::module).into(), packages, grants })
    }

    /// In name order.
    pub fn iter(&self) -> impl Iterator<Item = &Module> {
        self.all.iter()
    }

    pub fn named(&self, name: &str) -> Option<&Module> {
        self.all.binary_search_by(|module| (*module.name).cmp(name)).ok().map(|index| &self.all[index])
    }

    /// The dynamic module with that name, and whose proxy classes it holds.
    pub fn dynamic(&self, name: &str) -> Option<(&Module, ProxyHome)> {
        self.dynamic.iter().zip(ProxyHome::ALL).find(|(module, _)| *module.name == *name)
    }

    /// As [`Modules::dynamic`], by one of its packages.
    pub fn dynamic_owner(&self, package: &str) -> Option<(&Module, ProxyHome)> {
        let number = package.strip_prefix(CONCEALED_PROXIES).unwrap_or(package).strip_prefix("jdk/proxy")?;
        self.dynamic(&format!("jdk.proxy{number}"))
    }

    /// The module that holds a package, such as `java/lang`.
    pub fn owner(&self, package: &str) -> Option<&Module> {
        self.packages.get(package).map(|package| &self.all[package.module])
    }

    /// The module in whose package a file lies, by its name.
    pub fn owner_of_file(&self, name: &str) -> Option<&Module> {
        self.owner(name.rsplit_once('/')?.0)
    }

    /// Here and below, `None` is the unnamed module.
    pub fn reads(&self, reader: Option<&Module>, other: Option<&Module>) -> bool {
        reader.is_none_or(|reader| {
            other.is_some_and(|other| other.name == reader.name)
                || admits(reader.table("readTable"), other)
                || self.grants_to(reader, other).any(|grant| grant.right == Right::Reads)
        })
    }

    /// Whether code in `user` may link to the public classes of the package, which opening it allows too.
    pub fn exports(&self, owner: &Module, package: &str, user: Option<&Module>) -> bool {
        let is_declared = |it: &Package| admits(&it.exported_to, user) || admits(&it.open_to, user);
        user.is_some_and(|user| user.name == owner.name)
            || self.packages.get(package).is_some_and(is_declared)
            || self.grants_to(owner, user).any(|grant| grant.package.replace('.', "/") == package)
    }

    fn grants_to(&self, module: &Module, target: Option<&Module>) -> impl Iterator<Item = &Grant> {
        let target = target.map_or(ALL_UNNAMED, |target| &target.name);
        self.grants.iter().filter(move |grant| *grant.module == *module.name && grant.target == target)
    }

    /// Whether the module keeps its file of that name from class loaders, and from modules that it is not open to.
    pub fn encapsulates(&self, module: &str, file: &str) -> bool {
        let package = file.rsplit_once('/').and_then(|(folder, _)| self.packages.get(folder));
        !file.ends_with(".class")
            && package.is_some_and(|it| *self.all[it.module].name == *module && !admits(&it.open_to, None))
    }

    pub fn grants(&self) -> &[Grant] {
        &self.grants
    }
}

impl ClassPath {
    pub fn modules(&self) -> &Modules {
        &self.modules
    }

    /// Whether a class's absence may only mean that its module of the JDK is left out.
    pub fn may_lack(&self, class: &str) -> bool {
        let is_whole = self.modules.roots == Roots::default() && self.jdk.modules().iter().any(|it| it == "java.se");
        !is_whole && self.modules.owner_of_file(class).is_none()
    }

    /// Makes the modules that these options resolve the only ones. Those of the module path become the first entries.
    /// It forgets all grants.
    pub fn resolve(&mut self, roots: &Roots) -> Result<(), Error> {
        if self.modules.roots == *roots && !self.modules.all.is_empty() {
            return Ok(());
        }
        self.modules = Modules::default();
        let graph =
            if *roots == Roots::default() { self.jdk_table(PROGRAM, GRAPH)? } else { Some(self.start_layer(roots)?) };
        let modules = graph.and_then(|graph| Modules::parse(roots.clone(), str::from_utf8(&graph).ok()?));
        self.modules = modules.ok_or_else(|| Error::Modules("the JDK's description of them is malformed".into()))?;
        let resolved = self.jdk.modules().iter().filter_map(|name| self.modules.named(name));
        self.library.modules = resolved.map(|module| module.name.clone()).collect();

        let mut entries = Vec::new();
        for module in &self.modules.all {
            let Some(path) = module.location.clone() else { continue };
            let jar = if path.is_dir() { None } else { Some(Jar::open(&path)?) };
            entries.push(Entry { canonical: path.clone(), path, jar, module: Some(module.name.clone()) });
        }
        entries.extend(self.entries.drain(..).filter(|entry| entry.module.is_none()));
        self.entries = entries;
        Ok(())
    }

    fn start_layer(&self, roots: &Roots) -> Result<Vec<u8>, Error> {
        let failed = |cause| Error::Tables { group: PROGRAM.into(), cause };
        let work = tempfile::tempdir().map_err(failed)?;
        let paths = roots.module_path.iter().map(path::absolute).collect::<Result<Vec<_>, _>>().map_err(failed)?;
        let paths = env::join_paths(paths).map_err(|cause| Error::Modules(cause.to_string()))?;
        let properties = [
            format!("-Dmodule.path={}", paths.display()),
            format!("-Dmodule.main={}", roots.main.as_deref().unwrap_or_default()),
            format!("-Dmodule.added={}", roots.added.join(",")),
            format!("-Dmodule.limited={}", roots.limited.join(",")),
        ];
        let run = self.run_table_program(PROGRAM, work.path(), properties).map_err(failed)?;
        if !run.status.success() {
            return Err(Error::Modules(with_fix(String::from_utf8_lossy(&run.stderr).trim_end())));
        }
        std::fs::read(work.path().join("output").join(GRAPH)).map_err(failed)
    }

    /// An error is a warning in HotSpot's words, and the grant is then left out.
    pub fn grant(&mut self, grant: Grant) -> Result<(), String> {
        let Grant { module, package, target, .. } = &grant;
        if let Some(unknown) =
            [module, target].iter().find(|it| **it != ALL_UNNAMED && self.modules.named(it).is_none())
        {
            return Err(format!("unknown module {unknown}"));
        }
        let owner = self.modules.owner(&package.replace('.', "/"));
        if !package.is_empty() && owner.is_none_or(|owner| *owner.name != **module) {
            return Err(format!("package {package} not in {module}"));
        }
        self.modules.grants.push(grant);
        Ok(())
    }
}

fn with_fix(cause: &str) -> String {
    const FIXES: [(&str, &str); 6] = [
        ("Error reading module", "build the module again"),
        ("Cycle detected", "remove one `requires` of the cycle"),
        ("Two versions of module", "remove one of them"),
        ("Unable to derive", "put that jar on the class path"),
        (" not found", "add its jar or folder to --module-path, and check --limit-modules"),
        ("ackage ", "keep the package in one module, or put those jars on the class path"),
    ];
    match FIXES.iter().find(|(phrase, _)| cause.contains(phrase)) {
        Some((_, fix)) => format!("{cause}\n  fix: {fix}"),
        None => cause.to_owned(),
    }
}
