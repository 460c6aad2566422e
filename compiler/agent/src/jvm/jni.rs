//! Reads Java objects. A call that throws gives `None`, and leaves no exception behind.

use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr::{NonNull, null};
use std::sync::OnceLock;

use super::{Jvmti, Table};

pub type RawEnv = *mut Table;

/// What every thread shares.
struct Shared {
    /// The JVM's own functions, so that the agent does not record itself.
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

/// The current thread's way into the JVM, for the length of a callback.
#[derive(Clone, Copy)]
pub struct Jni<'a> {
    raw: RawEnv,
    table: Table,
    frame: PhantomData<&'a ()>,
}

/// A reference that is not null. An `Option` of it is a `jobject`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Object<'a>(NonNull<c_void>, PhantomData<&'a ()>);

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Class<'a>(Object<'a>);

impl<'a> Deref for Class<'a> {
    type Target = Object<'a>;

    fn deref(&self) -> &Object<'a> {
        &self.0
    }
}

/// Calls a function of JNI, whose first argument is the environment.
macro_rules! jni {
    ($jni:expr, $slot:expr, ($($argument:expr => $ty:ty),*) -> $result:ty) => {
        call!($jni.table, $slot, ($jni.raw => RawEnv $(, $argument => $ty)*) -> $result)
    };
}

impl<'a> Jni<'a> {
    /// Must come before the table of functions is changed.
    ///
    /// # Safety
    /// As for [`Jni::with`].
    pub unsafe fn start(raw: RawEnv, jvmti: Jvmti) -> Option<()> {
        let jni = Jni { raw, table: jvmti.copy_jni_table()?.cast_const(), frame: PhantomData };
        let global = |name| {
            // SAFETY: NewGlobalRef takes any reference, and this one is never deleted.
            unsafe { jni!(jni, 21, (jni.find_class(name)? => Class) -> Option<Object<'static>>) }
        };
        let (class, string) = (global(c"java/lang/Class")?, global(c"java/lang/String")?);
        let classes = [class, string, global(c"[Ljava/lang/Object;")?, global(c"[I")?, global(c"[B")?];
        SHARED.set(Shared { table: jni.table, classes }).ok()
    }

    /// The JVM's own functions. Null before [`Jni::start`].
    pub fn original_table() -> Table {
        SHARED.get().map_or(null(), |shared| shared.table)
    }

    /// Runs `body` with a frame of its own for references. Does nothing while an exception is pending.
    ///
    /// # Safety
    /// `raw` is the current thread's environment, and `body` keeps no reference that it makes.
    pub unsafe fn with<T>(raw: RawEnv, body: impl FnOnce(Jni<'a>) -> Option<T>) -> Option<()> {
        let jni = Jni { raw, table: SHARED.get()?.table, frame: PhantomData };
        // SAFETY: PushLocalFrame takes a capacity, and PopLocalFrame a reference to keep. No result leaves the frame.
        unsafe {
            if jni.is_throwing() || jni.checked(jni!(jni, 19, (32 => i32) -> i32))? != 0 {
                return None;
            }
            let outcome = body(jni).map(drop);
            jni!(jni, 20, (None => Option<Object>) -> Option<Object<'a>>);
            outcome
        }
    }

    fn is_throwing(self) -> bool {
        // SAFETY: ExceptionCheck takes nothing.
        unsafe { jni!(self, 228, () -> bool) }
    }

    fn checked<T>(self, result: T) -> Option<T> {
        if !self.is_throwing() {
            return Some(result);
        }
        // SAFETY: ExceptionClear takes nothing.
        unsafe { jni!(self, 17, () -> ()) };
        None
    }

    fn is(self, object: Object, kind: Kind) -> bool {
        // SAFETY: IsInstanceOf takes any object, and a class.
        let test = |shared: &Shared| unsafe {
            jni!(self, 32, (object => Object, shared.classes[kind as usize] => Object) -> bool)
        };
        SHARED.get().is_some_and(test)
    }

    /// This initializes the class.
    pub fn find_class(self, name: &CStr) -> Option<Class<'a>> {
        // SAFETY: FindClass takes a C string.
        self.checked(unsafe { jni!(self, 6, (name.as_ptr() => *const c_char) -> Option<Class<'a>>) })?
    }

    /// Defines a class in the boot loader, and binds its one native method.
    ///
    /// # Safety
    /// `function` has the signature that JNI gives a static method with that descriptor.
    pub unsafe fn define(self, bytes: &[u8], method: &CStr, descriptor: &CStr, function: *const c_void) -> Option<()> {
        let binding = [method.as_ptr().cast(), descriptor.as_ptr().cast(), function];
        // SAFETY: DefineClass takes no name, no loader and the bytes. A JNINativeMethod is three pointers.
        unsafe {
            let (start, length) = (bytes.as_ptr(), bytes.len() as i32);
            let class = jni!(self, 5, (null() => *const c_char, None => Option<Object>, start => *const u8, length => i32) -> Option<Class<'a>>);
            let class = self.checked(class)??;
            self.checked(jni!(self, 215, (class => Class, &binding => *const [*const c_void; 3], 1 => i32) -> i32))
                .map(drop)
        }
    }

    pub fn as_class(self, object: Object<'a>) -> Option<Class<'a>> {
        self.is(object, Kind::Class).then_some(Class(object))
    }

    pub fn class_of(self, object: Object) -> Class<'a> {
        // SAFETY: GetObjectClass takes any object, and never gives null.
        unsafe { jni!(self, 31, (object => Object) -> Class<'a>) }
    }

    pub fn is_subtype(self, class: Class, base: Class) -> bool {
        // SAFETY: IsAssignableFrom takes two classes.
        unsafe { jni!(self, 11, (class => Class, base => Class) -> bool) }
    }

    /// A field that holds a reference.
    pub fn field(self, object: Object, name: &CStr, descriptor: &CStr) -> Option<Object<'a>> {
        let field =
            self.member(94, self.class_of(object), name, descriptor).filter(|_| is_reference(descriptor.to_bytes()))?;
        // SAFETY: GetObjectField takes a field of the object's class, and this one holds a reference.
        unsafe { jni!(self, 95, (object => Object, field => NonNull<c_void>) -> Option<Object<'a>>) }
    }

    /// Calls a method that takes nothing and gives a reference.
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
        let method = self.member(33, self.class_of(object), name, descriptor)?;
        // SAFETY: CallObjectMethodA takes a method of the object's class. On 64 bits, a reference fills a jvalue.
        let result = unsafe {
            jni!(self, 36, (object => Object, method => NonNull<c_void>, arguments.as_ptr() => *const Object) -> Option<Object<'a>>)
        };
        self.checked(result)?
    }

    /// Calls a method that takes and gives nothing.
    pub fn run(self, object: Object, name: &CStr) -> Option<()> {
        let method = self.member(33, self.class_of(object), name, c"()V")?;
        // SAFETY: CallVoidMethodA takes a method of the object's class, and reads no argument for this one.
        unsafe { jni!(self, 63, (object => Object, method => NonNull<c_void>, null() => *const Object) -> ()) };
        self.checked(())
    }

    /// Calls the constructor that takes a string.
    pub fn construct(self, class: Class, text: &str) -> Option<Object<'a>> {
        let constructor = self.member(33, class, c"<init>", c"(Ljava/lang/String;)V")?;
        let units: Vec<u16> = text.encode_utf16().collect();
        // SAFETY: NewString takes characters and their number. NewObjectA gets the one string that is asked for.
        unsafe {
            let text = jni!(self, 163, (units.as_ptr() => *const u16, units.len() as i32 => i32) -> Option<Object<'a>>);
            let text = self.checked(text)??;
            self.checked(jni!(self, 30, (class => Class, constructor => NonNull<c_void>, &text => *const Object) -> Option<Object<'a>>))?
        }
    }

    /// `slot` is that of GetMethodID or GetFieldID.
    fn member(self, slot: usize, class: Class, name: &CStr, descriptor: &CStr) -> Option<NonNull<c_void>> {
        let (name, descriptor) = (name.as_ptr(), descriptor.as_ptr());
        // SAFETY: both take a class and two C strings.
        self.checked(unsafe {
            jni!(self, slot, (class => Class, name => *const c_char, descriptor => *const c_char) -> Option<NonNull<c_void>>)
        })?
    }

    pub fn text(self, string: Object) -> Option<String> {
        self.is(string, Kind::String).then(|| {
            // SAFETY: GetStringLength and GetStringRegion take a string, and the buffer has room for all of it.
            unsafe {
                let length = jni!(self, 164, (string => Object) -> i32);
                let mut units = vec![0; length as usize];
                jni!(self, 220, (string => Object, 0 => i32, length => i32, units.as_mut_ptr() => *mut u16) -> ());
                String::from_utf16_lossy(&units)
            }
        })
    }

    fn length(self, array: Object, kind: Kind) -> Option<i32> {
        // SAFETY: GetArrayLength takes an array, as all the kinds that are passed here are.
        self.is(array, kind).then(|| unsafe { jni!(self, 171, (array => Object) -> i32) })
    }

    pub fn count_ints(self, array: Object) -> Option<usize> {
        self.length(array, Kind::Ints).map(|length| length as usize)
    }

    /// `None` if one of them is null.
    pub fn elements(self, array: Object) -> Option<Vec<Object<'a>>> {
        // SAFETY: GetObjectArrayElement takes an array of references, and an index within it.
        let element = |index| unsafe { jni!(self, 173, (array => Object, index => i32) -> Option<Object<'a>>) };
        (0..self.length(array, Kind::Objects)?).map(element).collect()
    }

    pub fn bytes(self, array: Object) -> Option<Vec<u8>> {
        let length = self.length(array, Kind::Bytes)?;
        let mut bytes = vec![0; length as usize];
        // SAFETY: GetByteArrayRegion takes an array of bytes, and the buffer has room for all of it.
        unsafe { jni!(self, 200, (array => Object, 0 => i32, length => i32, bytes.as_mut_ptr() => *mut u8) -> ()) };
        Some(bytes)
    }
}

fn is_reference(descriptor: &[u8]) -> bool {
    matches!(descriptor.first(), Some(b'L' | b'['))
}
