//! Finds the methods with `@CEntryPoint`, and generates the code that describes them to the runtime.

use std::collections::BTreeMap;

use rimage_jdk::{class, descriptor};

use super::Assembler;
use crate::c_interface::ENTRY_POINT;
use crate::error::Linked;
use crate::patches::classes;
use crate::*;
use rimage_classfile::Signature;

const RUNTIME_CLASS: &str = "rimage/rt/foreign/EntryPoint";
/// Each `CEntryPoint.Builtin`, with the runtime's function for it.
const BUILTINS: [(&str, &str); 6] = [
    ("CREATE_ISOLATE", "rimage_create_isolate"),
    ("ATTACH_THREAD", "rimage_attach_thread"),
    ("GET_CURRENT_THREAD", "graal_get_current_thread"),
    ("GET_ISOLATE", "graal_get_isolate"),
    ("DETACH_THREAD", "graal_detach_thread"),
    ("TEAR_DOWN_ISOLATE", "graal_tear_down_isolate"),
];

/// A function that a shared library exports.
pub struct EntryPoint {
    pub name: String,
    /// The function's declaration in C, unless the header leaves it out.
    pub declaration: Option<String>,
    /// The runtime's function that stands behind the name, if no Java method does.
    pub builtin: Option<&'static str>,
}

/// A method with `@CEntryPoint`.
struct Annotated {
    method: MethodId,
    handler: Option<Name>,
    builtin: Option<&'static str>,
    /// The name under which a library exports the method, if it does.
    name: Option<Name>,
    is_in_header: bool,
}

impl Universe {
    fn annotated_entry_points(&self, class: ClassId) -> Vec<Annotated> {
        let members = self.classes[class].file.iter().flat_map(|file| &file.methods);
        let annotated = members.filter(|it| it.annotations.has(ENTRY_POINT)).filter_map(|member| {
            let value = |element| member.annotations.value(ENTRY_POINT, element);
            let is = |element, constant: &str| value(element).is_some_and(|it| **it == *constant);
            let class_of = |element| classes(&member.annotations, ENTRY_POINT, element).pop();
            let is_included = class_of("include").is_none_or(|it| self.c_interface.inclusions[&it]);
            Some(Annotated {
                method: self.declared_method(class, &member.name, &member.descriptor)?,
                handler: class_of("exceptionHandler").filter(|it| !it.ends_with("$FatalExceptionHandler")),
                builtin: BUILTINS.iter().find(|builtin| is("builtin", builtin.0)).map(|builtin| builtin.1),
                name: value("name")
                    .filter(|it| !it.is_empty() && is_included && !is("publishAs", "NotPublished"))
                    .cloned(),
                is_in_header: !is("publishAs", "SymbolOnly"),
            })
        });
        annotated.collect()
    }

    /// Checks the method, and returns that of its exception handler.
    fn handler_of(&mut self, entry: &Annotated) -> Result<Option<MethodId>, Error> {
        let method = entry.method;
        self.c_types(method)?;
        if !self[method].is_static() || self[method].flags.has(Flags::NATIVE) != entry.builtin.is_some() {
            return Err(
                self.misuse(method, "is a @CEntryPoint, so it must be static, and have a body unless it is built in")
            );
        }
        let Some(name) = &entry.handler else { return Ok(None) };
        let class = self.load(name).map_err(|error| self.misuse(method, &format!("lacks its handler: {error}")))?;
        let fits = |&handler: &MethodId| {
            let Method { params, result, .. } = &self[handler];
            self[handler].is_static()
                && matches!(&params[..], [only] if &*only.name == class!(Throwable))
                && result.as_ref().map(|it| it.storage) == self[method].result.as_ref().map(|it| it.storage)
        };
        let misfit = "has an exceptionHandler without a static method that takes a Throwable and gives the same result";
        self[class].methods.iter().copied().find(fits).map(Some).ok_or_else(|| self.misuse(method, misfit))
    }

    /// Returns a call that gives the entry points whose class and name are constants in the code.
    pub(super) fn entry_point_candidates(&mut self, caller: MethodId, code: &Code) -> Linked<Insn> {
        let (mut owners, mut names) = (Vec::new(), Vec::new());
        for insn in &code.insns {
            match *insn {
                Insn::Const(Literal::Class(class)) if !owners.contains(&class) => owners.push(class),
                Insn::Const(Literal::String(text)) => names.push(String::from_utf16_lossy(&self[text])),
                _ => {}
            }
        }
        let mut entries = Vec::from_iter(owners.into_iter().flat_map(|owner| self.annotated_entry_points(owner)));
        entries.retain(|entry| entry.builtin.is_none() && names.iter().any(|name| **name == *self[entry.method].name));
        let array = format!("[L{RUNTIME_CLASS};");
        let signature = Signature { params: Vec::new(), result: Some(Type::reference(&array)) };
        self.shared_call(&format!("entry points of {caller:?}"), "entryPoints", signature, |code| {
            code.array(&array, &entries, Assembler::entry_point)?;
            code.emit([Insn::Return(Some(Kind::Ref))]);
            Ok(())
        })
    }

    /// Finds every exported `@CEntryPoint` on the class path, by its name in C.
    fn exported_entry_points(&mut self) -> Result<BTreeMap<Name, Annotated>, Error> {
        let mut found = BTreeMap::new();
        for owner in self.c_interface.entry_point_owners.clone() {
            let class =
                self.load(&owner).map_err(|error| Error::NativeInterface(format!("cannot load {owner}: {error}")))?;
            for entry in self.annotated_entry_points(class) {
                let (Some(name), method) = (entry.name.clone(), entry.method) else { continue };
                self.handler_of(&entry)?;
                let is_letter = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
                if name.starts_with(|it: char| it.is_ascii_digit()) || !name.chars().all(is_letter) {
                    return Err(self.misuse(method, "needs a C identifier as the name of its @CEntryPoint"));
                } else if found.insert(name.clone(), entry).is_some() {
                    return Err(self.misuse(method, &format!("is a second @CEntryPoint named {name}")));
                }
            }
        }
        Ok(found)
    }

    /// Used instead of a main class for a shared library. The launcher registers the entry points in the order of the
    /// result, in which the built-in ones come last.
    pub fn set_entry_points(&mut self) -> Result<Vec<EntryPoint>, Error> {
        let mut found = Vec::from_iter(self.exported_entry_points()?);
        if found.is_empty() {
            return Err(Error::NativeInterface(
                "the library would export nothing\n  fix: annotate a static method with @CEntryPoint(name = \"...\")"
                    .into(),
            ));
        }
        found.sort_by_key(|(_, entry)| entry.builtin.is_some());
        let mut entry_points = Vec::new();
        for (name, entry) in &found {
            let types = self.c_types(entry.method)?;
            let parameters = if types.len() == 1 { "void".into() } else { types[1..].join(", ") };
            let declaration = entry.is_in_header.then(|| format!("{} {name}({parameters});", types[0]));
            entry_points.push(EntryPoint { name: name.to_string(), declaration, builtin: entry.builtin });
        }
        let launcher = self.helper(Helper::InvokeMain);
        let write = |code: &mut Assembler| {
            for (_, entry) in found.iter().filter(|(_, entry)| entry.builtin.is_none()) {
                code.entry_point(entry)?;
                code.call("rimage/rt/foreign/Exports", "add", &format!("(L{RUNTIME_CLASS};)V"))?;
            }
            code.call("rimage/rt/foreign/Exports", "serve", "()V")?;
            code.emit([Insn::Return(None)]);
            Ok(())
        };
        self.write_body(launcher, write).map_err(|error| Error::NativeInterface(error.to_string()))?;
        self.methods[launcher].linked = [None, None];
        self.methods[launcher].method.flags.0 &= !Flags::NATIVE.0;
        Ok(entry_points)
    }
}

impl Assembler<'_> {
    /// Pushes a new `rimage.rt.foreign.EntryPoint`.
    fn entry_point(&mut self, entry: &Annotated) -> Linked<()> {
        let handler = self.universe.handler_of(entry).map_err(|error| self.universe.refuse_c(error.to_string()))?;
        let Method { owner, name, descriptor, .. } = self.universe[entry.method].clone();
        self.allocate(RUNTIME_CLASS)?;
        self.string(&format!("{}.{name}{descriptor}", self.universe.java_name(owner)));
        for method in [Some(entry.method), handler] {
            let invoker = method.map(|method| self.universe.invoker(Invocation::Call(method))).transpose()?;
            self.emit([invoker.map_or(Insn::Const(Literal::Null), Insn::New)]);
        }
        self.call(RUNTIME_CLASS, "<init>", &format!("({}L{INVOKER};L{INVOKER};)V", descriptor!(String)))
    }
}
