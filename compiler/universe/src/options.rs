//! The options of a build that change which code an image holds. The driver fills them before the JDK boots.
//!
//! The stages read the fields. The runtime's Java reads them through `rimage.rt.BuildOptions`.

use std::collections::BTreeSet;

use rimage_rules::Part;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// What `java` would have been told to start: a jar's name, a module or a class.
    pub started: String,
    /// The assertion options in their short spelling, such as `ea`, `da:com.acme...` and `esa`.
    pub assertions: Vec<String>,
    pub reflection: Reflection,
    /// Whether the image can define classes at run time. It is fixed when the universe is made.
    pub is_open: bool,
    /// The parts that the image holds whether or not the analysis finds a need for them.
    pub parts: BTreeSet<Part>,
    /// The language tags that the image is narrowed to. `None` includes every locale.
    pub locales: Option<Vec<String>>,
    pub charsets: Charsets,
    pub dumps_heap: bool,
    pub has_flight_recorder: bool,
    /// Whether the image counts what it runs, and writes a profile.
    pub is_instrumented: bool,
    pub native: NativeAccess,
}

/// What an image does about the lookups that neither constants nor metadata resolve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reflection {
    /// They fail.
    #[default]
    Exact,
    /// Classes answer queries, and what the image lacks is absent, as libraries tested with GraalVM expect.
    Lenient,
    /// The build infers what they can find.
    Inferred,
}

/// The charsets that an image holds besides the standard ones.
#[derive(Clone, Debug, Default)]
pub enum Charsets {
    /// Those that the analysis finds a need for.
    #[default]
    Inferred,
    All,
    Named(Vec<String>),
}

/// What C code an image can call.
#[derive(Clone, Debug, Default)]
pub struct NativeAccess {
    pub convention: Option<Convention>,
    /// Whether the process has a dynamic linker.
    pub loads_libraries: bool,
    /// The sorted names that the objects given at link time define.
    pub linked_symbols: Vec<String>,
    /// The nearest target that loads libraries, which an error recommends.
    pub dynamic_target: String,
}

/// How C functions take their arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    SystemV,
    Aapcs64,
    /// Apple's variant of AAPCS64.
    Apple,
}

impl NativeAccess {
    pub fn has_code(&self) -> bool {
        self.loads_libraries || !self.linked_symbols.is_empty()
    }
}
