//! What the compiler adds to the parser of class files: errors that name the file, and the meaning of annotations.

use rimage_classfile::Fault;
pub(crate) use rimage_classfile::{
    Annotations, Behavior, Bytecode, ClassFile, Constant, Dynamic, FieldAccess, Invoke, Member, MemberRef, Op,
};
use rimage_jdk::descriptor;

use crate::{CallKind, Error, Flags, Import, Mark, Marks, Name};

const MARKS: [(&str, Mark); 10] = [
    ("Stable", Mark::Stable),
    ("RunDependent", Mark::RunDependent),
    ("Reset", Mark::Reset),
    ("ForceInline", Mark::ForceInline),
    ("DontInline", Mark::DontInline),
    ("Hidden", Mark::Hidden),
    ("CallerSensitive", Mark::CallerSensitive),
    ("NoStackCheck", Mark::NoStackCheck),
    ("Unfolded", Mark::Unfolded),
    ("Kernel", Mark::Kernel),
];

/// Parses and checks a class file. `label` names the file in an error.
pub(crate) fn parse(bytes: &[u8], label: impl Fn() -> String) -> Result<ClassFile, Error> {
    ClassFile::parse(bytes).map_err(|fault| match fault {
        Fault::Version { major: major @ 70.., .. } => Error::ClassTooNew { file: label(), major },
        Fault::Version { major, .. } => {
            Error::CorruptClass { file: label(), cause: format!("there is no version {major}") }
        }
        Fault::Format(cause) => Error::CorruptClass { file: label(), cause },
    })
}

impl Marks {
    pub(crate) fn add_annotated(&mut self, annotations: &Annotations) {
        MARKS.iter().filter(|(name, _)| annotations.has(name)).for_each(|&(_, mark)| self.add(mark));
    }
}

impl Import {
    pub(crate) fn annotated(annotations: &Annotations) -> Option<Import> {
        [("Leaf", CallKind::Leaf), ("Kernel", CallKind::Leaf), ("Transition", CallKind::Transition)]
            .into_iter()
            .find_map(|(name, kind)| Some(Import { symbol: annotations.value(name, "value")?.clone(), kind }))
    }
}

/// The facts about a top-level class that are needed to choose a main class.
pub struct TopLevelClass {
    pub binary_name: String,
    pub source_file: Option<Name>,
    pub declares_main: bool,
    pub is_concrete: bool,
}

impl TopLevelClass {
    /// Returns `None` for a nested class. `label` names the file in an error.
    pub fn read(bytes: &[u8], label: impl Fn() -> String) -> Result<Option<TopLevelClass>, Error> {
        let ClassFile { name, methods, source_file, nesting, flags, .. } = parse(bytes, label)?;
        let is_concrete = !flags.has(Flags::ABSTRACT | Flags::INTERFACE);
        let declares_main = methods
            .iter()
            .any(|method| &*method.name == "main" && matches!(&*method.descriptor, "()V" | descriptor!(fn([String]))));
        Ok(nesting.is_none().then(|| TopLevelClass {
            binary_name: name.replace('/', "."),
            source_file,
            declares_main,
            is_concrete,
        }))
    }
}
