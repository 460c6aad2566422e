//! Asks the JVM about classes, methods and stacks through JVMTI. JVMTI checks its arguments, and any error becomes
//! `None`.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};
use std::slice;

use jni_sys::{JNINativeInterface_, JavaVM};

use super::{Class, Jni, Object, c_text};

/// A table of functions.
type Table = *const *const c_void;

const VERSION_11: i32 = 0x300b_0000;

/// The bits of `can_get_bytecodes`, `can_get_constant_pool` and `can_retransform_classes`. None of these capabilities
/// slows compiled code or conflicts with a debugger.
const CAPABILITIES: u128 = 1 << 3 | 1 << 35 | 1 << 37;

#[derive(Clone, Copy)]
pub enum Event {
    VmInit = 50,
    VmDeath = 51,
    ClassFileLoad = 54,
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Jvmti(*mut Table);

// SAFETY: a JVMTI environment works on every thread, and this one is never disposed of.
unsafe impl Send for Jvmti {}
// SAFETY: as for `Send`.
unsafe impl Sync for Jvmti {}

/// A `jmethodID`. HotSpot never reuses one for a second method, and rejects one whose class was unloaded.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct MethodId(usize);

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Frame {
    pub method: MethodId,
    /// The index of the current instruction, or -1 in a native method.
    pub location: i64,
}

/// Calls a JVMTI function by its number in the specification, which starts at 1. The types of the arguments form the
/// function's signature.
macro_rules! jvmti {
    ($jvmti:expr, $number:expr, ($($argument:expr => $ty:ty),*)) => {{
        let function = (*$jvmti.0).add($number - 1).cast::<unsafe extern "C" fn(Jvmti $(, $ty)*) -> u32>().read();
        (function($jvmti $(, $argument)*) == 0).then_some(())
    }};
}

impl Jvmti {
    /// # Safety
    /// `vm` is a `JavaVM*` that is loading its agents.
    pub unsafe fn open(vm: *mut JavaVM) -> Option<Jvmti> {
        let mut jvmti = Jvmti(null_mut());
        // SAFETY: GetEnv stores an environment if it returns 0. AddCapabilities reads 128 bits.
        unsafe {
            if ((**vm).v1_2.GetEnv)(vm, (&raw mut jvmti.0).cast(), VERSION_11) != 0 {
                return None;
            }
            jvmti!(jvmti, 142, (&CAPABILITIES => *const u128))?;
        }
        Some(jvmti)
    }

    /// # Safety
    /// Each function has the signature of its event's callback.
    pub unsafe fn set_callbacks(self, callbacks: &[(Event, *const c_void)]) -> Option<()> {
        let mut table = [null(); 5];
        callbacks.iter().for_each(|&(event, callback)| table[event as usize - Event::VmInit as usize] = callback);
        // SAFETY: SetEventCallbacks copies the given number of bytes, and the callbacks are in the order of their
        // events.
        unsafe { jvmti!(self, 122, (table.as_ptr() => Table, size_of_val(&table) as i32 => i32)) }
    }

    pub fn enable(self, event: Event) -> Option<()> {
        // SAFETY: SetEventNotificationMode is variadic, and takes a mode, an event and a thread. Null means all
        // threads.
        let error = unsafe {
            let function = (*self.0).add(1).cast::<unsafe extern "C" fn(Jvmti, u32, u32, Option<Object>, ...) -> u32>();
            function.read()(self, 1, event as u32, None)
        };
        (error == 0).then_some(())
    }

    /// Copies the bytes into memory that the JVM will free.
    pub fn hand_over(self, bytes: &[u8]) -> Option<*mut u8> {
        let mut memory = null_mut();
        // SAFETY: Allocate stores the address of that many new bytes.
        unsafe {
            jvmti!(self, 46, (bytes.len() as i64 => i64, &mut memory => *mut *mut u8))?;
            memory.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
        Some(memory)
    }

    /// Copies and frees the array that `ask` has the JVM store, with its length, through the two pointers.
    ///
    /// # Safety
    /// If `ask` succeeds, it has done so.
    unsafe fn take_array<T: Copy>(self, ask: impl FnOnce(*mut i32, *mut *mut T) -> Option<()>) -> Option<Vec<T>> {
        let (mut count, mut array) = (0, null_mut());
        ask(&mut count, &mut array)?;
        // SAFETY: the caller guarantees that the array has `count` items. Deallocate accepts the array, or null.
        unsafe {
            let items =
                if array.is_null() { Vec::new() } else { slice::from_raw_parts(array, count as usize).to_vec() };
            jvmti!(self, 47, (array => *mut T))?;
            Some(items)
        }
    }

    /// # Safety
    /// The JVM allocated the string, and nothing else will use it.
    unsafe fn take_text(self, text: *mut c_char) -> Option<String> {
        // SAFETY: the caller guarantees that the JVM allocated the string. Deallocate accepts it, or null.
        unsafe {
            let copy = c_text(text);
            jvmti!(self, 47, (text => *mut c_char))?;
            copy
        }
    }

    pub fn property(self, name: &CStr) -> Option<String> {
        let mut value = null_mut();
        // SAFETY: GetSystemProperty stores a new string.
        unsafe {
            jvmti!(self, 131, (name.as_ptr() => *const c_char, &mut value => *mut *mut c_char))?;
            self.take_text(value)
        }
    }

    pub fn modules<'a>(self, _: Jni<'a>) -> Option<Vec<Object<'a>>> {
        // SAFETY: GetAllModules stores an array of local references.
        unsafe { self.take_array(|count, array| jvmti!(self, 3, (count => *mut i32, array => *mut *mut Object<'a>))) }
    }

    pub fn loaded_classes<'a>(self, _: Jni<'a>) -> Option<Vec<Class<'a>>> {
        // SAFETY: GetLoadedClasses stores an array of local references.
        unsafe { self.take_array(|count, array| jvmti!(self, 78, (count => *mut i32, array => *mut *mut Class<'a>))) }
    }

    /// Makes the JVM send the event `ClassFileLoad` for these classes again.
    pub fn retransform(self, classes: &[Class]) -> Option<()> {
        // SAFETY: RetransformClasses reads that many classes.
        unsafe { jvmti!(self, 152, (classes.len() as i32 => i32, classes.as_ptr() => *const Class)) }
    }

    /// Returns a class's descriptor, such as `La/B;` or `[I`. A hidden class has a dot and an address after its name.
    pub fn descriptor(self, class: Class) -> Option<String> {
        let mut text = null_mut();
        // SAFETY: GetClassSignature stores a new string, and leaves out the generic signature for null.
        unsafe {
            jvmti!(self, 48, (class => Class, &mut text => *mut *mut c_char, null_mut() => *mut *mut c_char))?;
            self.take_text(text)
        }
    }

    /// Returns the count and the entries of a class's constant pool, in the format of a class file.
    pub fn constant_pool(self, class: Class) -> Option<(u16, Vec<u8>)> {
        let mut count = 0;
        // SAFETY: GetConstantPool stores the count, and an array of bytes.
        let bytes = unsafe {
            self.take_array(|size, array| {
                jvmti!(self, 146, (class => Class, &mut count => *mut i32, size => *mut i32, array => *mut *mut u8))
            })
        };
        Some((count as u16, bytes?))
    }

    pub fn owner<'a>(self, _: Jni<'a>, method: MethodId) -> Option<Class<'a>> {
        let mut class = None;
        // SAFETY: GetMethodDeclaringClass stores a local reference.
        unsafe { jvmti!(self, 65, (method => MethodId, &mut class => *mut Option<Class<'a>>))? };
        class
    }

    pub fn name_and_descriptor(self, method: MethodId) -> Option<(String, String)> {
        let (mut name, mut descriptor) = (null_mut(), null_mut());
        type Out = *mut *mut c_char;
        // SAFETY: GetMethodName stores two new strings, and leaves out the generic signature for null.
        unsafe {
            jvmti!(self, 64, (method => MethodId, &mut name => Out, &mut descriptor => Out, null_mut() => Out))?;
            self.take_text(name).zip(self.take_text(descriptor))
        }
    }

    pub fn bytecode(self, method: MethodId) -> Option<Vec<u8>> {
        // SAFETY: GetBytecodes stores an array of bytes.
        unsafe {
            self.take_array(
                |count, array| jvmti!(self, 75, (method => MethodId, count => *mut i32, array => *mut *mut u8)),
            )
        }
    }

    /// Iterates over the current thread's frames, from `depth` outwards. The frames are fetched lazily in batches, of
    /// which the first has `size` frames and each later one is larger.
    pub fn stack(self, mut depth: usize, mut size: usize) -> impl Iterator<Item = Frame> {
        let batch = move || {
            (size > 0).then_some(())?;
            let (mut frames, mut count) = (vec![Frame::default(); size], 0);
            let (start, room, buffer) = (depth as i32, size as i32, frames.as_mut_ptr());
            // SAFETY: GetStackTrace stores at most `room` frames, and their number. Null means the current thread.
            unsafe {
                jvmti!(self, 104, (None => Option<Object>, start => i32, room => i32, buffer => *mut Frame,
                    &mut count => *mut i32))?
            };
            frames.truncate(count as usize);
            (depth, size) = (depth + frames.len(), if count == room { size * 4 } else { 0 });
            Some(frames)
        };
        std::iter::from_fn(batch).flatten()
    }

    /// Returns a copy of the JNI function table. The copy is never freed.
    pub fn copy_jni_table(self) -> Option<*mut JNINativeInterface_> {
        let mut table = null_mut();
        // SAFETY: GetJNIFunctionTable stores a new table.
        unsafe { jvmti!(self, 121, (&mut table => *mut *mut JNINativeInterface_))? };
        Some(table)
    }

    /// Installs a copy of the JNI function table that `change` has edited.
    pub fn replace_jni_functions(self, change: impl FnOnce(&mut jni_sys::JNINativeInterface__1_2)) -> Option<()> {
        let table = self.copy_jni_table()?;
        // SAFETY: the copy is ours, and has at least the functions of JNI 1.2. SetJNIFunctionTable copies it again.
        unsafe {
            change(&mut (*table).v1_2);
            jvmti!(self, 120, (table => *mut JNINativeInterface_))
        }
    }
}
