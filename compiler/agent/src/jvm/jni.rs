//! Reads Java objects through JNI. A call that throws returns `None`, and clears the exception.

use std::ffi::{CStr, c_void};
use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr::{NonNull, null, null_mut};
use std::sync::OnceLock;

use jni_sys::{_jobject, JNINativeInterface_, JNINativeMethod, jmethodID, jobject};

use super::Jvmti;

pub type RawEnv = *mut jni_sys::JNIEnv;
type Table = *const JNINativeInterface_;

/// The state that all threads share.
struct Shared {
    /// The JVM's original JNI functions. The agent calls these so that it does not record its own lookups.
    table: Table,
    /// Global references to the classes that `Kind` names.
    classes: [Object<'static>; 5],
}

// SAFETY: the table is never changed or freed, and global references are valid on every thread.
unsafe impl Send for Shared {}
// SAFETY: as for `Send`.
unsafe impl Sync for Shared {}

static SHARED: OnceLock<Shared> = OnceLock::new();

#[derive(Clone, Copy)]
enum Kind {
    Class,
    String,
    Objects,
    Ints,
    Bytes,
}

/// The current thread's JNI environment, which is valid for the duration of a callback.
#[derive(Clone, Copy)]
pub struct Jni<'a> {
    raw: RawEnv,
    table: Table,
    frame: PhantomData<&'a ()>,
}

/// A reference that is not null. `Option<Object>` has the layout of a `jobject`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Object<'a>(NonNull<_jobject>, PhantomData<&'a ()>);

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Class<'a>(Object<'a>);

impl Object<'_> {
    /// # Safety
    /// `raw` is null, or a reference that stays valid while the result is used.
    pub unsafe fn new(raw: jobject) -> Option<Self> {
        NonNull::new(raw).map(|raw| Object(raw, PhantomData))
    }

    fn raw(self) -> jobject {
        self.0.as_ptr()
    }
}

impl<'a> Deref for Class<'a> {
    type Target = Object<'a>;

    fn deref(&self) -> &Object<'a> {
        &self.0
    }
}

/// Calls one of the JVM's own JNI functions, passing the environment first.
macro_rules! jni {
    ($jni:expr, $function:ident($($argument:expr),*)) => {
        ((*$jni.table).v1_2.$function)($jni.raw $(, $argument)*)
    };
}

impl<'a> Jni<'a> {
    /// Saves the JVM's original functions. This must run before the function table is changed.
    ///
    /// # Safety
    /// As for [`Jni::with`].
    pub unsafe fn start(raw: RawEnv, jvmti: Jvmti) -> Option<()> {
        let jni = Jni { raw, table: jvmti.copy_jni_table()?.cast_const(), frame: PhantomData };
        let global = |name| {
            // SAFETY: NewGlobalRef takes any reference, and this one is never deleted.
            unsafe { Object::new(jni!(jni, NewGlobalRef(jni.find_class(name)?.raw()))) }
        };
        let (class, string) = (global(c"java/lang/Class")?, global(c"java/lang/String")?);
        let classes = [class, string, global(c"[Ljava/lang/Object;")?, global(c"[I")?, global(c"[B")?];
        SHARED.set(Shared { table: jni.table, classes }).ok()
    }

    /// Returns the JVM's original functions, or null before [`Jni::start`] has run.
    pub fn original_table() -> Table {
        SHARED.get().map_or(null(), |shared| shared.table)
    }

    /// Runs `body` in a new frame of local references. Does nothing while an exception is pending.
    ///
    /// # Safety
    /// `raw` is the current thread's environment, and `body` keeps no reference that it makes.
    pub unsafe fn with<T>(raw: RawEnv, body: impl FnOnce(Jni<'a>) -> Option<T>) -> Option<()> {
        let jni = Jni { raw, table: SHARED.get()?.table, frame: PhantomData };
        // SAFETY: `raw` is the current thread's environment, and no reference outlives the frame that is popped.
        unsafe {
            if jni.is_throwing() || jni.checked(jni!(jni, PushLocalFrame(32)))? != 0 {
                return None;
            }
            let outcome = body(jni).map(drop);
            jni!(jni, PopLocalFrame(null_mut()));
            outcome
        }
    }

    fn is_throwing(self) -> bool {
        // SAFETY: ExceptionCheck needs only a valid environment.
        unsafe { jni!(self, ExceptionCheck()) }
    }

    fn checked<T>(self, result: T) -> Option<T> {
        if !self.is_throwing() {
            return Some(result);
        }
        // SAFETY: ExceptionClear needs only a valid environment.
        unsafe { jni!(self, ExceptionClear()) };
        None
    }

    /// Takes the result of a JNI function that has just returned a local reference.
    fn checked_object(self, result: jobject) -> Option<Object<'a>> {
        // SAFETY: a local reference lives as long as the frame of `Jni::with`.
        unsafe { Object::new(self.checked(result)?) }
    }

    fn is(self, object: Object, kind: Kind) -> bool {
        // SAFETY: IsInstanceOf takes any object, and a class.
        let test =
            |shared: &Shared| unsafe { jni!(self, IsInstanceOf(object.raw(), shared.classes[kind as usize].raw())) };
        SHARED.get().is_some_and(test)
    }

    /// Finds a class, and initializes it.
    pub fn find_class(self, name: &CStr) -> Option<Class<'a>> {
        // SAFETY: FindClass takes a C string.
        self.checked_object(unsafe { jni!(self, FindClass(name.as_ptr())) }).map(Class)
    }

    /// Defines a class in the boot loader, and binds its one native method.
    ///
    /// # Safety
    /// `function` has the signature that JNI gives a static method with that descriptor.
    pub unsafe fn define(self, bytes: &[u8], method: &CStr, descriptor: &CStr, function: *const c_void) -> Option<()> {
        let (name, signature) = (method.as_ptr().cast_mut(), descriptor.as_ptr().cast_mut());
        let binding = JNINativeMethod { name, signature, fnPtr: function.cast_mut() };
        // SAFETY: DefineClass accepts a null name and a null loader, and RegisterNatives only reads the binding.
        unsafe {
            let class = jni!(self, DefineClass(null(), null_mut(), bytes.as_ptr().cast(), bytes.len() as i32));
            self.checked(jni!(self, RegisterNatives(self.checked_object(class)?.raw(), &binding, 1))).map(drop)
        }
    }

    pub fn as_class(self, object: Object<'a>) -> Option<Class<'a>> {
        self.is(object, Kind::Class).then_some(Class(object))
    }

    pub fn class_of(self, object: Object) -> Class<'a> {
        // SAFETY: GetObjectClass takes any object, and never returns null.
        unsafe { Class(Object::new(jni!(self, GetObjectClass(object.raw()))).unwrap_unchecked()) }
    }

    pub fn is_subtype(self, class: Class, base: Class) -> bool {
        // SAFETY: IsAssignableFrom takes two classes.
        unsafe { jni!(self, IsAssignableFrom(class.raw(), base.raw())) }
    }

    /// Reads a field that holds a reference.
    pub fn field(self, object: Object, name: &CStr, descriptor: &CStr) -> Option<Object<'a>> {
        is_reference(descriptor.to_bytes()).then_some(())?;
        // SAFETY: GetFieldID takes a class and two C strings. The field that it finds without throwing belongs to the
        // object's class and holds a reference.
        unsafe {
            let field = jni!(self, GetFieldID(self.class_of(object).raw(), name.as_ptr(), descriptor.as_ptr()));
            Object::new(jni!(self, GetObjectField(object.raw(), self.checked(field)?)))
        }
    }

    /// Calls a method that has no parameters and returns a reference.
    pub fn get(self, object: Object, name: &CStr, descriptor: &CStr) -> Option<Object<'a>> {
        descriptor.to_bytes().strip_prefix(b"()").filter(|result| is_reference(result))?;
        // SAFETY: the descriptor has just been checked.
        unsafe { self.call(object, name, descriptor, &[]) }
    }

    /// # Safety
    /// The arguments have the types in the descriptor, and its result is a reference.
    pub unsafe fn call(
        self,
        object: Object,
        name: &CStr,
        descriptor: &CStr,
        arguments: &[Object],
    ) -> Option<Object<'a>> {
        let method = self.method(self.class_of(object), name, descriptor)?;
        // SAFETY: the method belongs to the object's class. On a 64-bit machine, a reference has the layout of a
        // jvalue.
        self.checked_object(unsafe { jni!(self, CallObjectMethodA(object.raw(), method, arguments.as_ptr().cast())) })
    }

    /// Calls a `void` method that has no parameters.
    pub fn run(self, object: Object, name: &CStr) -> Option<()> {
        let method = self.method(self.class_of(object), name, c"()V")?;
        // SAFETY: the method belongs to the object's class, and has no parameters, so the null array is not read.
        unsafe { jni!(self, CallVoidMethodA(object.raw(), method, null())) };
        self.checked(())
    }

    /// Calls the constructor that takes a string.
    pub fn construct(self, class: Class, text: &str) -> Option<Object<'a>> {
        let constructor = self.method(class, c"<init>", c"(Ljava/lang/String;)V")?;
        let units: Vec<u16> = text.encode_utf16().collect();
        // SAFETY: NewString takes UTF-16 units and their count. NewObjectA gets the one string that the constructor
        // takes.
        unsafe {
            let text = self.checked_object(jni!(self, NewString(units.as_ptr(), units.len() as i32)))?;
            self.checked_object(jni!(self, NewObjectA(class.raw(), constructor, &jni_sys::jvalue { l: text.raw() })))
        }
    }

    fn method(self, class: Class, name: &CStr, descriptor: &CStr) -> Option<jmethodID> {
        // SAFETY: GetMethodID takes a class and two C strings.
        self.checked(unsafe { jni!(self, GetMethodID(class.raw(), name.as_ptr(), descriptor.as_ptr())) })
            .filter(|id| !id.is_null())
    }

    pub fn text(self, string: Object) -> Option<String> {
        self.is(string, Kind::String).then(|| {
            // SAFETY: GetStringLength and GetStringRegion take a string, and the buffer has room for all of it.
            unsafe {
                let length = jni!(self, GetStringLength(string.raw()));
                let mut units = vec![0; length as usize];
                jni!(self, GetStringRegion(string.raw(), 0, length, units.as_mut_ptr()));
                String::from_utf16_lossy(&units)
            }
        })
    }

    fn length(self, array: Object, kind: Kind) -> Option<i32> {
        // SAFETY: GetArrayLength takes an array, and every kind that callers pass here is an array type.
        self.is(array, kind).then(|| unsafe { jni!(self, GetArrayLength(array.raw())) })
    }

    pub fn count_ints(self, array: Object) -> Option<usize> {
        self.length(array, Kind::Ints).map(|length| length as usize)
    }

    /// Returns the elements of an array of references, or `None` if any element is null.
    pub fn elements(self, array: Object) -> Option<Vec<Object<'a>>> {
        // SAFETY: GetObjectArrayElement takes an array of references, and an index within it.
        let element = |index| unsafe { Object::new(jni!(self, GetObjectArrayElement(array.raw(), index))) };
        (0..self.length(array, Kind::Objects)?).map(element).collect()
    }

    pub fn bytes(self, array: Object) -> Option<Vec<u8>> {
        let length = self.length(array, Kind::Bytes)?;
        let mut bytes = vec![0u8; length as usize];
        // SAFETY: GetByteArrayRegion takes an array of bytes, and the buffer has room for all of it.
        unsafe { jni!(self, GetByteArrayRegion(array.raw(), 0, length, bytes.as_mut_ptr().cast())) };
        Some(bytes)
    }
}

fn is_reference(descriptor: &[u8]) -> bool {
    matches!(descriptor.first(), Some(b'L' | b'['))
}
