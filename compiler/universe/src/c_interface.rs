//! What the class path declares with GraalVM's interface to C: word types, contexts and entry points.
//!
//! The C compiler is asked only when reachable code needs a layout or a constant, and then once for a whole class.

use std::collections::{BTreeMap, BTreeSet};

use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::error::Linked;
use crate::patches::classes;
use crate::*;

const CONTEXT: &str = "c/CContext";
pub(crate) const ENTRY_POINT: &str = "c/function/CEntryPoint";
const WORD_BASE: &str = "org/graalvm/word/WordBase";
/// The packages of GraalVM's own classes, which a class path may hold too.
const FOREIGN_PACKAGES: [&str; 4] = ["com/oracle/svm/", "jdk/graal/", "org/graalvm/", "META-INF/"];

/// The class that implements all word types. Java source could not declare that, since their methods' results clash.
pub(crate) const WORD: &str = "rimage/rt/foreign/Word";
/// The API's word types, each with its type in C and the size of what it points to.
pub(crate) const WORD_TYPES: [(&str, &str, Option<i64>); 17] = [
    ("org/graalvm/word/SignedWord", "ptrdiff_t", None),
    ("org/graalvm/word/UnsignedWord", "size_t", None),
    ("org/graalvm/word/PointerBase", "void*", None),
    ("org/graalvm/word/Pointer", "void*", None),
    ("org/graalvm/nativeimage/Isolate", "graal_isolate_t*", None),
    ("org/graalvm/nativeimage/IsolateThread", "graal_isolatethread_t*", None),
    ("org/graalvm/nativeimage/ObjectHandle", "void*", None),
    ("org/graalvm/nativeimage/c/function/CFunctionPointer", "void*", None),
    ("org/graalvm/nativeimage/c/type/VoidPointer", "void*", None),
    ("org/graalvm/nativeimage/c/type/WordPointer", "void**", Some(8)),
    ("org/graalvm/nativeimage/c/type/CCharPointer", "char*", Some(1)),
    ("org/graalvm/nativeimage/c/type/CCharPointerPointer", "char**", Some(8)),
    ("org/graalvm/nativeimage/c/type/CShortPointer", "short*", Some(2)),
    ("org/graalvm/nativeimage/c/type/CIntPointer", "int*", Some(4)),
    ("org/graalvm/nativeimage/c/type/CLongPointer", "long long*", Some(8)),
    ("org/graalvm/nativeimage/c/type/CFloatPointer", "float*", Some(4)),
    ("org/graalvm/nativeimage/c/type/CDoublePointer", "double*", Some(8)),
];

/// What a `@CContext` asks for.
#[derive(Clone, Default)]
pub struct Directives {
    pub macros: Vec<String>,
    pub headers: Vec<String>,
    pub options: Vec<String>,
    pub libraries: Vec<String>,
}

/// A constant expression of C.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Query {
    Integer(String),
    Real(String),
    Text(String),
}

pub trait CCompiler: Send + Sync {
    /// Returns each query's value: a number's eight bytes, lowest first, or a text without its final zero.
    fn evaluate(&self, directives: &Directives, queries: &[Query]) -> Result<Vec<Vec<u8>>, String>;
}

#[derive(Default)]
pub struct CInterface {
    compiler: Option<Box<dyn CCompiler>>,
    /// The classes whose files mention GraalVM's word types or its interface to C.
    users: BTreeSet<Name>,
    interfaces: Vec<Name>,
    pub(crate) entry_point_owners: Vec<Name>,
    /// The class of the directives that each class's `@CContext` names.
    contexts: FxHashMap<Name, Name>,
    /// A failure is reported only if reachable code needs those directives.
    directives: BTreeMap<Name, Result<Directives, String>>,
    /// The answer of each class that an entry point's `include` names.
    pub(crate) inclusions: BTreeMap<Name, bool>,
    values: FxHashMap<ClassId, Linked<FxHashMap<Query, Vec<u8>>>>,
}

impl CInterface {
    pub fn new(compiler: Box<dyn CCompiler>) -> CInterface {
        CInterface { compiler: Some(compiler), ..CInterface::default() }
    }

    /// Takes note of a class file of the class path. One that is malformed is reported if it is ever loaded.
    pub fn note_class(&mut self, name: &str, bytes: &[u8]) {
        let mentions = |package: &str| memmem::find(bytes, package.as_bytes()).is_some();
        let is_user = mentions("org/graalvm/")
            && ["word/", "nativeimage/c/", "nativeimage/Stack"].iter().any(|it| mentions(&format!("org/graalvm/{it}")));
        if !is_user || FOREIGN_PACKAGES.iter().any(|package| name.starts_with(package)) {
            return;
        }
        let Ok(file) = crate::classfile::parse(bytes, || name.into()) else { return };
        self.users.insert(name.into());
        self.interfaces.extend(file.flags.has(Flags::INTERFACE).then(|| name.into()));
        if let Some(directives) = classes(&file.annotations, CONTEXT, "value").pop() {
            self.directives.insert(directives.clone(), Ok(Directives::default()));
            self.contexts.insert(name.into(), directives);
        }
        if file.methods.iter().any(|method| method.annotations.has(ENTRY_POINT)) {
            self.entry_point_owners.push(name.into());
            let conditions = file.methods.iter().flat_map(|it| classes(&it.annotations, ENTRY_POINT, "include"));
            self.inclusions.extend(conditions.map(|condition| (condition, true)));
        }
    }

    pub fn has_conditions(&self) -> bool {
        !self.directives.is_empty() || !self.inclusions.is_empty()
    }

    /// Runs the Java code that the annotations name.
    pub fn settle(&mut self, conditions: &mut impl Conditions<Error = String>) -> Result<(), String> {
        for (class, directives) in &mut self.directives {
            *directives = conditions.directives(class).map(|items| {
                let all =
                    |kind: char| items.split('\0').filter_map(|it| it.strip_prefix(kind)).map(Into::into).collect();
                Directives { macros: all('D'), headers: all('H'), options: all('O'), libraries: all('L') }
            });
        }
        for (class, is_included) in &mut self.inclusions {
            *is_included = conditions.holds(class, "", false)?;
        }
        Ok(())
    }

    pub(crate) fn concerns(&self, class: &str) -> bool {
        self.users.contains(class)
    }

    /// The directives of the class's context, or else of that of the nearest class that it is nested in.
    pub(crate) fn directives_of(&self, class: &str) -> Result<Directives, String> {
        let mut nest = std::iter::successors(Some(class), |name| Some(name.rsplit_once('$')?.0));
        let context = nest.find_map(|name| self.contexts.get(name));
        context.map_or(Ok(Directives::default()), |context| self.directives[context].clone())
    }
}

impl Universe {
    pub(crate) fn is_word_type(&self, class: ClassId) -> bool {
        self.loaded(WORD_BASE).is_some_and(|base| self.is_subtype(class, base))
    }

    /// The API's word types, and the application's.
    pub(crate) fn word_types(&mut self) -> Vec<ClassId> {
        let own = self.c_interface.interfaces.clone();
        let names = WORD_TYPES.iter().map(|word| word.0).chain(own.iter().map(|name| &**name));
        let mut types: Vec<ClassId> = names.filter_map(|name| self.load(name).ok()).collect();
        types.retain(|&class| self.is_word_type(class));
        types
    }

    /// Fails the build for a misuse of the interface to C. The result lets linking go on meanwhile.
    pub(crate) fn refuse_c(&mut self, message: String) -> LinkError {
        let error = Failure::UnsupportedFeature.because(&*message);
        if !self.errors.iter().any(|known| matches!(known, Error::NativeInterface(it) if *it == message)) {
            self.errors.push(Error::NativeInterface(message));
        }
        error
    }

    /// Returns the value of one of the class's [`Universe::c_queries`].
    pub(crate) fn c_value(&mut self, class: ClassId, query: &Query) -> Linked<Vec<u8>> {
        if !self.c_interface.values.contains_key(&class) {
            let (queries, interface) = (self.c_queries(class), &self.c_interface);
            let values = interface.directives_of(&self[class].name).and_then(|directives| {
                interface.compiler.as_ref().ok_or("there is no C compiler")?.evaluate(&directives, &queries)
            });
            let name = self.java_name(class);
            let values = values.map_err(|cause| self.refuse_c(format!("{name} needs its C declarations, but {cause}")));
            self.c_interface.values.insert(class, values.map(|values| queries.into_iter().zip(values).collect()));
        }
        let value = self.c_interface.values[&class].as_ref().map_err(Clone::clone)?.get(query).cloned();
        value.ok_or_else(|| self.refuse_c(format!("{} is an incomplete type, or no C type", self.java_name(class))))
    }

    pub(crate) fn c_integer(&mut self, class: ClassId, expression: String) -> Linked<i64> {
        let bytes = self.c_value(class, &Query::Integer(expression))?;
        Ok(i64::from_le_bytes(bytes.try_into().expect("a number has eight bytes")))
    }
}
