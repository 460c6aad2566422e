//! Generates the code behind JNI's native methods and `@CFunction`.

use rimage_jdk::descriptor;

use super::Assembler;
use super::assembler::mirror;
use crate::c_interface::WORD_TYPES;
use crate::error::Linked;
use crate::*;

fn c_type(universe: &mut Universe, ty: Option<&Type>) -> Option<&'static str> {
    Some(match ty.map(|ty| (ty.storage, &*ty.name)) {
        None => "void",
        Some((Storage::Ref, name)) => match WORD_TYPES.iter().find(|word| word.0 == name) {
            Some(word) => word.1,
            None => universe.load(name).ok().filter(|&class| universe.is_word_type(class)).map(|_| "void*")?,
        },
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
    pub(super) fn misuse(&self, method: MethodId, cause: &str) -> Error {
        Error::NativeInterface(format!("{} {cause}", self.describe_method(method)))
    }

    /// Returns the C types of the result and then of the parameters.
    pub(super) fn c_types(&mut self, method: MethodId) -> Result<Vec<&'static str>, Error> {
        let Method { params, result, .. } = self[method].clone();
        let declare = |ty: Option<&Type>| {
            c_type(self, ty).ok_or_else(|| {
                let name = ty.map(|ty| ty.name.replace('/', ".")).unwrap_or_default();
                let fix = "fix: use a primitive or a word type";
                self.misuse(method, &format!("cannot pass a {name} to or from C\n  {fix}"))
            })
        };
        [result.as_ref()].into_iter().chain(params.iter().map(Some)).map(declare).collect()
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
        if let Some(Err(error)) = function.map(|_| self.c_types(method)) {
            self.errors.push(error);
        }
        let of_context = self.c_interface.directives_of(&self[owner].name).unwrap_or_default().libraries;
        let mut code = Assembler::for_method(self, method);
        code.string(&key);
        if let Some(annotations) = function {
            code.string(
                annotations.value("c/function/CFunction", "value").filter(|it| !it.is_empty()).unwrap_or(&name),
            );
            let holders = file.iter().map(|file| &file.annotations).chain([annotations]);
            let named = holders.filter_map(|it| Some(it.value("c/function/CLibrary", "value")?.to_string()));
            let libraries: Vec<String> = named.chain(of_context).collect();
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
}
