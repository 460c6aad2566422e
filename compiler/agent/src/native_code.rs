//! Records the lookups that native code makes, by replacing the lookup functions in JNI's function table.

use std::ffi::c_char;

use jni_sys::{jfieldID, jmethodID, jobject};
use rimage_recording::{Fact, Flag, Use};

use crate::callers::Audience;
use crate::jvm::{Jni, Jvmti, Object, RawEnv, c_text};
use crate::names::{self, Vm};
use crate::{TRACER, hooks};

type Text = *const c_char;

/// Replaces each named function in the table by one that records the given facts and then calls the JVM's own.
macro_rules! intercept {
    ($table:ident: $($function:ident($vm:ident $(, $name:ident: $ty:ty)*) -> $result:ty = $facts:expr;)*) => {$({
        unsafe extern "system" fn intercepted(env: RawEnv $(, $name: $ty)*) -> $result {
            // SAFETY: native code passes what JNI demands, and the original table was saved before it was replaced.
            unsafe {
                record(env, |$vm| $facts);
                ((*Jni::original_table()).v1_2.$function)(env $(, $name)*)
            }
        }
        $table.$function = intercepted;
    })*};
}

pub fn intercept(jvmti: Jvmti) -> Option<()> {
    jvmti.replace_jni_functions(|table| {
        intercept! { table:
            FindClass(_vm, name: Text) -> jobject = class_by_name(&c_text(name)?);
            FromReflectedMethod(vm, method: jobject) -> jmethodID = Some(vec![vm.member(Object::new(method)?)?]);
            FromReflectedField(vm, field: jobject) -> jfieldID = Some(vec![vm.member(Object::new(field)?)?]);
            ThrowNew(vm, class: jobject, message: Text) -> i32 = {
                let descriptor = if message.is_null() { "()V" } else { "(Ljava/lang/String;)V" };
                method(vm, Object::new(class)?, "<init>", descriptor)
            };
            AllocObject(vm, class: jobject) -> jobject = hooks::allocation(vm, [Object::new(class), None]);
            GetMethodID(vm, class: jobject, name: Text, descriptor: Text) -> jmethodID =
                method(vm, Object::new(class)?, &c_text(name)?, &c_text(descriptor)?);
            GetStaticMethodID(vm, class: jobject, name: Text, descriptor: Text) -> jmethodID =
                method(vm, Object::new(class)?, &c_text(name)?, &c_text(descriptor)?);
            GetFieldID(vm, class: jobject, name: Text, descriptor: Text) -> jfieldID =
                field(vm, Object::new(class)?, c_text(name)?);
            GetStaticFieldID(vm, class: jobject, name: Text, descriptor: Text) -> jfieldID =
                field(vm, Object::new(class)?, c_text(name)?);
            NewObjectArray(vm, length: i32, class: jobject, element: jobject) -> jobject =
                hooks::array(vm, [Object::new(class), None]);
        }
    })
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
            // The JDK looks up its own fields in the same frame that runs a library's `JNI_OnLoad`.
            ty.classes().all(|class| !class.starts_with("jdk.internal.loader.")).then_some(())?;
            facts.push(Fact::Type(ty.clone(), Use::Flag(Flag::JniAccessible)));
            Some(facts)
        })
    };
    // SAFETY: the caller guarantees that `env` is the current thread's environment.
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
