//! Generates the code behind JNI's native methods, `@CFunction` and `@CEntryPoint`.

use std::collections::BTreeMap;

use memchr::memmem;
use rimage_jdk::descriptor;

use super::Assembler;
use super::assembler::mirror;
use crate::classfile::ClassFile;
use crate::error::Linked;
use crate::*;

const ENTRY_POINT: &str = "c/function/CEntryPoint";
const MARKER: &[u8] = b"Lorg/graalvm/nativeimage/c/function/CEntryPoint;";
/// The annotations that are rejected, because their meaning comes from C headers.
const REFUSED: [&str; 5] =
    ["c/CContext", "c/struct/CStruct", "c/struct/CField", "c/constant/CConstant", "c/constant/CEnum"];

/// The class that implements all word types. Java source could not declare that, since their methods' results clash.
pub(crate) const WORD: &str = "rimage/rt/foreign/Word";
pub(crate) const WORD_TYPES: [(&str, &str); 17] = [
    ("org/graalvm/word/SignedWord", "ptrdiff_t"),
    ("org/graalvm/word/UnsignedWord", "size_t"),
    ("org/graalvm/word/PointerBase", "void*"),
    ("org/graalvm/word/Pointer", "void*"),
    ("org/graalvm/nativeimage/Isolate", "graal_isolate_t*"),
    ("org/graalvm/nativeimage/IsolateThread", "graal_isolatethread_t*"),
    ("org/graalvm/nativeimage/ObjectHandle", "void*"),
    ("org/graalvm/nativeimage/c/function/CFunctionPointer", "void*"),
    ("org/graalvm/nativeimage/c/type/VoidPointer", "void*"),
    ("org/graalvm/nativeimage/c/type/WordPointer", "void**"),
    ("org/graalvm/nativeimage/c/type/CCharPointer", "char*"),
    ("org/graalvm/nativeimage/c/type/CCharPointerPointer", "char**"),
    ("org/graalvm/nativeimage/c/type/CShortPointer", "short*"),
    ("org/graalvm/nativeimage/c/type/CIntPointer", "int*"),
    ("org/graalvm/nativeimage/c/type/CLongPointer", "long long*"),
    ("org/graalvm/nativeimage/c/type/CFloatPointer", "float*"),
    ("org/graalvm/nativeimage/c/type/CDoublePointer", "double*"),
];

/// A function that a shared library exports.
pub struct EntryPoint {
    pub name: String,
    /// The function's declaration in C.
    pub declaration: String,
}

fn c_type(ty: Option<&Type>) -> Option<&'static str> {
    Some(match ty.map(|ty| (ty.storage, &*ty.name)) {
        None => "void",
        Some((Storage::Ref, name)) => WORD_TYPES.iter().find(|word| word.0 == name)?.1,
        Some((Storage::Boolean, _)) => "bool",
        Some((Storage::Byte, _)) => "signed char",
        Some((Storage::Char, _)) => "unsigned short",
        Some((Storage::Short, _)) => "short",
        Some((Storage::Int, _)) => "int",
        Some((Storage::Long, _)) => "long long",
        Some((Storage::Float, _)) => "float",
        Some((Storage::Double, _)) => "double",
    })
}

impl Universe {
    fn misuse(&self, method: MethodId, cause: &str) -> Error {
        Error::NativeInterface(format!("{} {cause}", self.describe_method(method)))
    }

    /// Returns the C types of the result and then of the parameters.
    fn c_types(&self, method: MethodId) -> Result<Vec<&'static str>, Error> {
        let types = [self[method].result.as_ref()].into_iter().chain(self[method].params.iter().map(Some));
        let bad = |ty: Option<&Type>| {
            let name = ty.map(|ty| ty.name.replace('/', ".")).unwrap_or_default();
            self.misuse(
                method,
                &format!("cannot pass a {name} to or from C\n  fix: use a primitive, or a word type of GraalVM's API"),
            )
        };
        types.map(|ty| c_type(ty).ok_or_else(|| bad(ty))).collect()
    }

    pub(crate) fn refuse_c_layouts(&mut self, file: &ClassFile) {
        let all = || [&file.annotations].into_iter().chain(file.methods.iter().map(|method| &method.annotations));
        if let Some(name) = REFUSED.iter().find(|name| all().any(|annotations| annotations.has(name))) {
            self.errors.push(Error::NativeInterface(format!(
                "{} uses @{}, which needs a C compiler and is not supported by rimage\n  \
                 fix: describe the C types with java.lang.foreign.MemoryLayout",
                file.name.replace('/', "."),
                name.rsplit('/').next().unwrap_or_default()
            )));
        }
    }

    pub fn can_call_native_code(&self) -> bool {
        self.options.native.has_code()
    }

    /// Whether C code may implement this method, which has no body.
    pub fn is_bound_at_run_time(&self, method: MethodId) -> bool {
        self.can_call_native_code() && self[self[method].owner].origin == Origin::Application
    }

    /// Generates the body of one of the application's native methods.
    pub(crate) fn native_code(&mut self, method: MethodId) -> Linked<Code> {
        let Method { owner, name, descriptor, params, result, flags, .. } = self[method].clone();
        let file = self.classes[owner].file.clone();
        let member =
            file.iter().flat_map(|file| &file.methods).find(|it| it.name == name && it.descriptor == descriptor);
        let function = member.map(|it| &it.annotations).filter(|it| it.has("c/function/CFunction"));
        let key = format!("{}.{name}{descriptor}", self[owner].name);
        if let (Some(_), Err(error)) = (function, self.c_types(method)) {
            self.errors.push(error);
        }
        let mut code = Assembler::for_method(self, method);
        code.string(&key);
        if let Some(annotations) = function {
            code.string(
                annotations.value("c/function/CFunction", "value").filter(|it| !it.is_empty()).unwrap_or(&name),
            );
            let holders = file.iter().map(|file| &file.annotations).chain([annotations]);
            let libraries: Vec<&str> =
                holders.filter_map(|it| Some(&**it.value("c/function/CLibrary", "value")?)).collect();
            code.string(&libraries.join(" "));
        } else {
            code.emit([if flags.has(Flags::STATIC) { mirror(owner) } else { code.argument(0).load() }]);
        }
        code.boxed_arguments(usize::from(!flags.has(Flags::STATIC)), &params)?;
        let (class, descriptor) = match function {
            Some(_) => ("rimage/rt/foreign/CFunctions", descriptor!(fn(String, String, String, [Object]) -> Object)),
            None => ("rimage/rt/foreign/NativeMethods", descriptor!(fn(String, Object, [Object]) -> Object)),
        };
        code.call(class, "call", descriptor)?;
        code.return_unboxed(result.as_ref())?;
        Ok(Code { synchronized: flags.has(Flags::SYNCHRONIZED), ..code.finish() })
    }

    /// Finds every `@CEntryPoint` on the class path, by its name in C.
    fn find_entry_points(&mut self) -> Result<BTreeMap<String, MethodId>, Error> {
        let (mut owners, marker) = (Vec::new(), memmem::Finder::new(MARKER));
        for (index, names) in self.class_path.list()?.into_iter().enumerate() {
            for name in names.iter().filter(|name| !name.starts_with("META-INF/") && !name.starts_with("org/graalvm/"))
            {
                if let Some(class) = name.strip_suffix(".class")
                    && marker.find(&self.class_path.read_at(index, name)?.unwrap_or_default()).is_some()
                {
                    owners.push(class.to_owned());
                }
            }
        }
        let mut found = BTreeMap::new();
        for owner in owners {
            let class =
                self.load(&owner).map_err(|error| Error::NativeInterface(format!("cannot load {owner}: {error}")))?;
            let file = self.classes[class].file.clone();
            for member in file.iter().flat_map(|file| &file.methods).filter(|it| it.annotations.has(ENTRY_POINT)) {
                let Some(method) = self.declared_method(class, &member.name, &member.descriptor) else { continue };
                let name = member.annotations.value(ENTRY_POINT, "name").map_or("", |name| name);
                let is_letter = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
                if !self[method].is_static() || member.flags.has(Flags::NATIVE) {
                    return Err(self.misuse(method, "is a @CEntryPoint, so it must be static and have a body"));
                } else if let Some(element) = ["exceptionHandler", "include"]
                    .into_iter()
                    .find(|it| member.annotations.value(ENTRY_POINT, it).is_some())
                {
                    return Err(self.misuse(
                        method,
                        &format!("sets `{element}` of @CEntryPoint, which is not supported by rimage"),
                    ));
                } else if !name.starts_with(|it: char| !it.is_ascii_digit()) || !name.chars().all(is_letter) {
                    return Err(self.misuse(method, "needs a C identifier as the name of its @CEntryPoint"));
                } else if found.insert(name.to_owned(), method).is_some_and(|other| other != method) {
                    return Err(self.misuse(method, &format!("is a second @CEntryPoint named {name}")));
                }
            }
        }
        Ok(found)
    }

    /// Used instead of a main class for a shared library. The launcher registers the entry points in the order of the
    /// result.
    pub fn set_entry_points(&mut self) -> Result<Vec<EntryPoint>, Error> {
        let found = self.find_entry_points()?;
        if found.is_empty() {
            return Err(Error::NativeInterface(
                "the library would export nothing\n  fix: annotate a static method with @CEntryPoint(name = \"...\")"
                    .into(),
            ));
        }
        let mut entry_points = Vec::new();
        for (name, &method) in &found {
            let types = self.c_types(method)?;
            let parameters = if types.len() == 1 { "void".into() } else { types[1..].join(", ") };
            entry_points
                .push(EntryPoint { name: name.clone(), declaration: format!("{} {name}({parameters});", types[0]) });
        }
        let launcher = self.helper(Helper::InvokeMain);
        let write = |code: &mut Assembler| {
            for &method in found.values() {
                let (invoker, descriptor) =
                    (code.universe.invoker(Invocation::Call(method))?, code.universe[method].descriptor.clone());
                code.emit([Insn::New(invoker)]);
                code.string(&descriptor);
                code.call(
                    "rimage/rt/foreign/Exports",
                    "add",
                    concat!("(Lrimage/rt/reflect/Invoker;", descriptor!(String), ")V"),
                )?;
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
