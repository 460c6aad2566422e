//! Records the lookups of native code, by standing in for those functions in JNI's table.

use std::ffi::{c_char, c_void};

use rimage_recording::{Fact, Flag, Use};

use crate::callers::Audience;
use crate::jvm::{Jni, Jvmti, Object, RawEnv, c_text};
use crate::names::{self, Vm};
use crate::{TRACER, hooks};

type Reference<'a> = Option<Object<'a>>;
type Text = *const c_char;

/// For each slot, makes a function that records the facts and then calls the JVM's own.
macro_rules! stand_ins {
    ($($slot:literal ($vm:ident $(, $name:ident: $ty:ty)*) -> $result:ty = $facts:expr;)*) => {
        [$({
            unsafe extern "C" fn stand_in<'a>(env: RawEnv $(, $name: $ty)*) -> $result {
                // SAFETY: native code passes what JNI demands, and the table was saved before this was put in its place.
                unsafe {
                    record(env, |$vm: Vm<'a>| $facts);
                    Jni::original_table().add($slot).cast::<unsafe extern "C" fn(RawEnv $(, $ty)*) -> $result>().read()(env $(, $name)*)
                }
            }
            ($slot, stand_in as *const c_void)
        }),*]
    };
}

pub fn intercept(jvmti: Jvmti) -> Option<()> {
    let functions = stand_ins! {
        // FindClass
        6 (_vm, name: Text) -> Reference<'a> = class_by_name(&c_text(name)?);
        // FromReflectedMethod and FromReflectedField
        7 (vm, method: Reference<'a>) -> *mut c_void = Some(vec![vm.member(method?)?]);
        8 (vm, field: Reference<'a>) -> *mut c_void = Some(vec![vm.member(field?)?]);
        // ThrowNew
        14 (vm, class: Reference<'a>, message: Text) -> i32 =
            method(vm, class?, "<init>", if message.is_null() { "()V" } else { "(Ljava/lang/String;)V" });
        // AllocObject
        27 (vm, class: Reference<'a>) -> Reference<'a> = hooks::allocation(vm, [class, None]);
        // GetMethodID and GetStaticMethodID
        33 (vm, class: Reference<'a>, name: Text, descriptor: Text) -> *mut c_void =
            method(vm, class?, &c_text(name)?, &c_text(descriptor)?);
        113 (vm, class: Reference<'a>, name: Text, descriptor: Text) -> *mut c_void =
            method(vm, class?, &c_text(name)?, &c_text(descriptor)?);
        // GetFieldID and GetStaticFieldID
        94 (vm, class: Reference<'a>, name: Text, descriptor: Text) -> *mut c_void = field(vm, class?, c_text(name)?);
        144 (vm, class: Reference<'a>, name: Text, descriptor: Text) -> *mut c_void = field(vm, class?, c_text(name)?);
        // NewObjectArray
        172 (vm, length: i32, class: Reference<'a>, element: Reference<'a>) -> Reference<'a> = hooks::array(vm, [class, None]);
    };
    // SAFETY: each has the signature that jni.h gives its slot.
    unsafe { jvmti.replace_jni_functions(&functions) }
}

/// # Safety
/// `env` is the current thread's.
unsafe fn record<'a>(env: RawEnv, facts: impl FnOnce(Vm<'a>) -> Option<Vec<Fact>>) {
    let Some(tracer) = TRACER.get() else { return };
    let record = |jni| {
        let vm = Vm { jni, jvmti: tracer.jvmti };
        tracer.record(vm, Audience::NativeCode, || {
            let mut facts = facts(vm)?;
            let Some(Fact::Type(ty, _)) = facts.first() else { return None };
            // The JDK reads its own fields in the frame that also runs a library's `JNI_OnLoad`.
            ty.classes().all(|class| !class.starts_with("jdk.internal.loader.")).then_some(())?;
            facts.push(Fact::Type(ty.clone(), Use::Flag(Flag::JniAccessible)));
            Some(facts)
        })
    };
    // SAFETY: the caller vouches for it.
    unsafe { Jni::with(env, record) };
}

fn class_by_name(name: &str) -> Option<Vec<Fact>> {
    Some(vec![Fact::Type(hooks::type_named(&name.replace('/', "."))?, Use::Query)])
}

fn method<'a>(vm: Vm<'a>, class: Object<'a>, name: &str, descriptor: &str) -> Option<Vec<Fact>> {
    Some(vec![vm.fact(class, names::method(name, names::parameters(descriptor)?))?])
}

fn field<'a>(vm: Vm<'a>, class: Object<'a>, name: String) -> Option<Vec<Fact>> {
    Some(vec![vm.fact(class, Use::Field(name))?])
}
