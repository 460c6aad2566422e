//! Makes the program of an open image, which can define classes at run time and interprets what was not compiled.
//!
//! The analysis assumes a closed world, so here its result only chooses the methods to compile. Their bodies are taken
//! as they were before it, when they held for any caller, any value of a field and any subclass. A call of a method
//! that was not chosen goes to the interpreter. `docs/internals/architecture.md` lists what the image may still assume.

mod archive;
mod code;
mod heap;
mod tables;

use std::collections::{BTreeMap, BTreeSet};

use rimage_abi::monitoring::DUMP_RECORD;
use rimage_analysis::{Analysis, Open, Program, World};
use rimage_ir::ObjId;
use rimage_simplify::Simplifier;
use rimage_snapshot::Snapshot;
use rimage_universe::{ClassId, Helper, MethodId, Origin, Part, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

/// The optional parts of the JDK that interpreted code may need, whatever the analysis has found.
const PARTS: [Part; 16] = [
    Part::DateConversions,
    Part::DateTexts,
    Part::CharacterNames,
    Part::CanonicalPatterns,
    Part::LocaleNames,
    Part::ZoneNames,
    Part::Logging,
    Part::Sasl,
    Part::Kerberos,
    Part::RemoteCalls,
    Part::XmlSignatures,
    Part::UrlProtocols,
    Part::SecurityProviders,
    Part::JdkClassFiles,
    Part::JdkHome,
    Part::SystemCompiler,
];

struct Widening<'a> {
    universe: &'a mut Universe,
    snapshot: &'a mut Snapshot,
    simplifier: &'a mut Simplifier,
    /// What the analysis has found.
    closed: &'a World,
    /// The methods that the analysis has reached, with those that were inlined into them.
    chosen: FxHashSet<MethodId>,
    program: Program,
    /// The methods that are or will be compiled, and those of them that have no body yet.
    compiled: FxHashSet<MethodId>,
    arrivals: Vec<MethodId>,
    /// The objects that code refers to.
    constants: BTreeSet<ObjId>,
    /// For each type, its instantiated subtypes and the methods that are called virtually on it.
    subtypes: FxHashMap<ClassId, Vec<ClassId>>,
    selectors: FxHashMap<ClassId, Vec<MethodId>>,
    /// The methods that the interpreter can call, each with its thunk.
    entries: BTreeMap<MethodId, ObjId>,
    /// The methods that compiled code calls through the interpreter, each with whether the call is virtual.
    links: Vec<(MethodId, bool)>,
    stubs: FxHashMap<(MethodId, bool), MethodId>,
    thunks: FxHashMap<ClassId, ObjId>,
    defined: ClassId,
}

/// Replaces the analysis's program. The image gets the class files of the class path and of these modules of the JDK,
/// and holds the `classes` of other modules. Returns the size of those files in the image.
pub fn widen(
    universe: &mut Universe,
    snapshot: &mut Snapshot,
    analysis: &mut Analysis,
    modules: &BTreeSet<String>,
    classes: &[ClassId],
) -> Result<usize, rimage_classpath::Error> {
    let Analysis { program: closed, simplifier, .. } = analysis;
    let chosen: BTreeSet<MethodId> =
        closed.functions.keys().flat_map(|&method| simplifier.ingredients(method)).collect();
    PARTS.into_iter().for_each(|part| snapshot.include_part(universe, part));
    let defined = universe.load("rimage/rt/open/Defined").expect("the runtime has the class");
    let (compiled, arrivals, constants, subtypes, selectors, entries, links, stubs, thunks) = Default::default();
    let mut widening = Widening {
        universe,
        snapshot,
        simplifier,
        compiled,
        arrivals,
        constants,
        subtypes,
        selectors,
        entries,
        links,
        stubs,
        thunks,
        defined,
        closed: &closed.world,
        chosen: chosen.iter().copied().collect(),
        program: Program { world: World::default(), functions: BTreeMap::new() },
    };
    let [is_instance, check_cast, check_implements, check_store, is_subtype] =
        ["isInstance", "checkCast", "checkImplements", "checkStore", "isSubtype"].map(|name| {
            let method = widening.universe.open_helper("TypeTests", name);
            widening.compile(method)
        });
    widening.add_roots(&chosen, modules);
    classes.iter().for_each(|&class| widening.add_class(class));
    widening.close();
    let archive_size = archive::store(&mut widening, modules)?;
    let entries = tables::store(&mut widening);
    let objects = widening.scan_heap();
    assert!(widening.arrivals.is_empty(), "the tables hold only objects of classes that are complete");
    widening.snapshot.fill_intern_table(widening.universe, &objects);

    let mut program = widening.program;
    program.world.changing_fields = program.world.written_fields.clone();
    program.world.likely = std::mem::take(&mut closed.world.likely);
    program.world.first_receivers = std::mem::take(&mut closed.world.first_receivers);
    program.world.open =
        Some(Open { defined, entries, is_instance, check_cast, check_implements, check_store, is_subtype });
    (analysis.program, analysis.objects) = (program, objects);
    Ok(archive_size)
}

impl Widening<'_> {
    /// A class whose run-time form differs from its class file must be in the image, with its substitutes compiled.
    fn add_roots(&mut self, chosen: &BTreeSet<MethodId>, modules: &BTreeSet<String>) {
        let helpers =
            Helper::ALL.iter().filter(|&&it| it != Helper::NoteReceiver || self.universe.options.is_instrumented);
        Vec::from_iter(helpers.map(|&helper| self.universe.helper(helper)))
            .into_iter()
            .for_each(|it| _ = self.compile(it));
        let primitives = ["boolean", "byte", "char", "short", "int", "long", "float", "double", "void"];
        let arrays = ["[Z", "[B", "[C", "[S", "[I", "[J", "[F", "[D"];
        for name in primitives.into_iter().chain(arrays) {
            let class = self.universe.load(name).expect("primitive types exist");
            self.add_class(class);
        }
        self.add_class(self.defined);
        self.program.world.read_fields.extend(self.universe.declared_field(self.universe.known().class, DUMP_RECORD));
        for name in self.universe.changed_classes() {
            let module = self.universe.class_path().modules().owner_of_file(&format!("{name}.class"));
            if module.is_none_or(|module| module.location.is_some() || modules.contains(&*module.name))
                && let Ok(class) = self.universe.load(&name)
                && self.universe[class].origin != Origin::Runtime
            {
                self.add_class(class);
            }
        }
        for &method in chosen {
            if self.universe.visible_members(self.universe[method].owner).is_some() {
                self.add_class(self.universe[method].owner);
            }
        }
    }

    fn close(&mut self) {
        loop {
            while !self.arrivals.is_empty() {
                self.add_bodies();
            }
            let extent = |it: &Widening| {
                (it.program.world.mirrors.len(), it.program.world.read_fields.len(), it.constants.len())
            };
            let before = extent(self);
            self.add_initialized_classes();
            self.scan_heap();
            if self.arrivals.is_empty() && extent(self) == before {
                return;
            }
        }
    }
}
