//! The boot layer: which modules there are, and what each may use.
//!
//! The program `rimage.tables.Modules` asks the JDK to resolve the layer, so the rules, the names of automatic
//! modules and the errors are HotSpot's. No code on the module path runs during that.
//! `rimage.rt.loaders.Modules` describes the formats of the tables.

use std::env;
use std::path::{self, PathBuf};
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use crate::{ClassPath, Entry, Error, Jar};

const PROGRAM: &str = "Modules";
const GRAPH: &str = "graph";
const CONCEALED_PROXIES: &str = "com/sun/proxy/";
/// This name stands for the class path where a module's name is expected.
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

/// The built-in class loaders, in the order in which `ServiceLoader` asks them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loader {
    Application,
    Platform,
    Boot,
}

impl Loader {
    const ALL: [Loader; 3] = [Loader::Application, Loader::Platform, Loader::Boot];

    /// Returns the name that HotSpot's error messages use.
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

    /// Returns the internal name of the exported or the concealed package of the dynamic module.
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
    /// The module's jar or folder, or `None` for a module of the JDK.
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

    /// Returns the module's version, which is empty if it has none.
    pub fn version(&self) -> &str {
        self.table("versionText")
    }

    pub fn is_automatic(&self) -> bool {
        self.table("useTable") == "*"
    }

    pub fn main_class(&self) -> Option<&str> {
        self.declarations("main").next()
    }

    /// Returns each service that the module provides, with its providers, by binary name.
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

/// A permission that an option such as `--add-exports` adds to a module's declaration.
#[derive(Clone, Debug)]
pub struct Grant {
    pub right: Right,
    pub module: String,
    /// The package, with dots. It is empty unless the right is `Exports` or `Opens`.
    pub package: String,
    /// A module's name, or [`ALL_UNNAMED`].
    pub target: String,
}

#[derive(Default)]
pub struct Modules {
    pub(crate) roots: Roots,
    /// The modules of the boot layer, in name order.
    all: Vec<Module>,
    /// The dynamic modules of proxy classes, which are in no layer.
    dynamic: Vec<Module>,
    /// The packages of all modules, by internal name.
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

    /// Iterates over the modules in name order.
    pub fn iter(&self) -> impl Iterator<Item = &Module> {
        self.all.iter()
    }

    pub fn named(&self, name: &str) -> Option<&Module> {
        self.all.binary_search_by(|module| (*module.name).cmp(name)).ok().map(|index| &self.all[index])
    }

    /// Returns the dynamic module with that name, and the loader whose proxy classes it holds.
    pub fn dynamic(&self, name: &str) -> Option<(&Module, ProxyHome)> {
        self.dynamic.iter().zip(ProxyHome::ALL).find(|(module, _)| *module.name == *name)
    }

    /// Does the same as [`Modules::dynamic`], given one of the module's packages.
    pub fn dynamic_owner(&self, package: &str) -> Option<(&Module, ProxyHome)> {
        let number = package.strip_prefix(CONCEALED_PROXIES).unwrap_or(package).strip_prefix("jdk/proxy")?;
        self.dynamic(&format!("jdk.proxy{number}"))
    }

    /// The module that holds a package, such as `java/lang`.
    pub fn owner(&self, package: &str) -> Option<&Module> {
        self.packages.get(package).map(|package| &self.all[package.module])
    }

    /// Returns the module whose package contains the file with that name.
    pub fn owner_of_file(&self, name: &str) -> Option<&Module> {
        self.owner(name.rsplit_once('/')?.0)
    }

    /// Returns whether `reader` reads `other`. In this method and the following ones, `None` is the unnamed module.
    pub fn reads(&self, reader: Option<&Module>, other: Option<&Module>) -> bool {
        reader.is_none_or(|reader| {
            other.is_some_and(|other| other.name == reader.name)
                || admits(reader.table("readTable"), other)
                || self.grants_to(reader, other).any(|grant| grant.right == Right::Reads)
        })
    }

    /// Returns whether code in `user` may link to the package's public classes. An open package allows this too.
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

    /// Returns whether the module hides the file from class loaders, and from modules that the file's package is not
    /// open to.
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

    /// Returns whether a class might be missing only because its JDK module is not resolved.
    pub fn may_lack(&self, class: &str) -> bool {
        let is_whole = self.modules.roots == Roots::default() && self.jdk.modules().iter().any(|it| it == "java.se");
        // Incubator modules are not among the default roots.
        (!is_whole || class.starts_with("jdk/incubator/")) && self.modules.owner_of_file(class).is_none()
    }

    /// Resolves the module graph for these roots, and discards the previous graph and all grants. The modules of the
    /// module path become the first entries.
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

    /// Adds a grant. If it names an unknown module or package, it is left out, and the error is a warning in HotSpot's
    /// words.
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

/// Appends a hint to the JDK's message. The JDK has only two exception classes for all these causes, so the hint has to
/// be chosen by the text. Nothing else depends on that choice.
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
