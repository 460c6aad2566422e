//! Generates the code behind JNI's native methods and `@CFunction`.

use rimage_jdk::{class, descriptor};

use super::Assembler;
use super::assembler::{int, mirror};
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

/// The registers that `Native.callInRegisters` fills. JNI takes two for its environment and the receiver or the class.
const INTEGERS: usize = 6;
const FLOATS: usize = 8;

fn is_float(ty: &Type) -> bool {
    matches!(ty.kind(), Kind::Float | Kind::Double)
}

fn fits_registers(params: &[Type]) -> bool {
    let floats = params.iter().filter(|ty| is_float(ty)).count();
    floats <= FLOATS && 2 + params.len() - floats <= INTEGERS
}

/// Writes a JNI stub. Nothing can throw between the thread's `enterCall` and its `leaveCall`.
fn call_in_registers(code: &mut Assembler, method: MethodId, key: &str) -> Linked<()> {
    const BINDING: &str = "rimage/rt/foreign/NativeMethod";
    const THREAD: &str = "rimage/rt/foreign/JniThread";
    let Method { owner, params, result, flags, .. } = code.universe[method].clone();
    let name = format!("{BINDING}${}", key.replace(['/', '.'], "_"));
    let binding = code.universe.named_constant(name.into(), Origin::Runtime, Type::reference(BINDING), |code| {
        code.allocate(BINDING)?;
        code.string(key);
        code.call(BINDING, "<init>", descriptor!(fn(String)))
    })?;
    let [function, environment, thread, outer] =
        [Kind::Long, Kind::Long, Kind::Ref, Kind::Int].map(|it| code.local(it));
    code.emit([binding]);
    code.call(BINDING, "function", "()J")?;
    code.emit([function.store()]);
    code.call("rimage/rt/foreign/Jni", "environment", "()J")?;
    code.emit([environment.store()]);
    code.call(THREAD, "current", &format!("()L{THREAD};"))?;
    code.emit([thread.store(), thread.load()]);
    code.call(THREAD, "enterCall", "()I")?;
    code.emit([outer.store(), thread.load(), outer.load(), environment.load()]);

    let first = usize::from(!flags.has(Flags::STATIC));
    let subject = (if first == 0 { mirror(owner) } else { code.argument(0).load() }, Type::reference(class!(Object)));
    let arguments = (first..).zip(params).map(|(index, ty)| (code.argument(index).load(), ty));
    let (floats, integers): (Vec<_>, Vec<_>) = [subject].into_iter().chain(arguments).partition(|it| is_float(&it.1));
    for (load, ty) in &integers {
        code.emit((ty.storage == Storage::Ref).then_some(thread.load()).into_iter().chain([load.clone()]));
        if ty.storage == Storage::Ref {
            code.call(THREAD, "local", descriptor!(fn(Object) -> long))
        } else {
            code.value_to_bits(ty)
        }?;
    }
    code.emit((1 + integers.len()..INTEGERS).map(|_| Insn::Const(Literal::Long(0))));
    code.emit([function.load(), int(result.as_ref().is_some_and(is_float).into())]);
    for (load, ty) in &floats {
        code.emit([load.clone()]);
        code.value_to_bits(ty)?;
        code.call(class!(Double), "longBitsToDouble", "(J)D")?;
    }
    code.emit((floats.len()..FLOATS).map(|_| Insn::Const(Literal::Double(0))));
    code.call("rimage/rt/foreign/Native", "callInRegisters", "(JJJJJJJZDDDDDDDD)J")?;

    match &result {
        Some(ty) if ty.storage == Storage::Ref => {
            code.call(THREAD, "leaveCallWithObject", descriptor!(fn(int, long) -> Object))?;
            code.unbox_exactly(ty)?;
        }
        _ => {
            code.emit([int(result.as_ref().map_or(b'V', |ty| ty.descriptor().as_bytes()[0]).into())]);
            code.call(THREAD, "leaveCall", "(IJC)J")?;
            match &result {
                Some(ty) => code.bits_to_value(ty)?,
                None => code.pop(Kind::Long),
            }
        }
    }
    code.emit([Insn::Return(result.as_ref().map(Type::kind))]);
    Ok(())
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
        let is_synchronized = flags.has(Flags::SYNCHRONIZED);
        let mut code = Assembler::for_method(self, method);
        if function.is_none() && fits_registers(&params) {
            call_in_registers(&mut code, method, &key)?;
            return Ok(Code { synchronized: is_synchronized, ..code.finish() });
        }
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
        Ok(Code { synchronized: is_synchronized, ..code.finish() })
    }
}
