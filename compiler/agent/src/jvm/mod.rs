//! Safe wrappers of the few JNI and JVMTI functions that the agent calls.

mod jni;
mod jvmti;

use std::ffi::{CStr, c_char};

pub use jni::{Class, Jni, Object, RawEnv};
pub use jvmti::{Event, Frame, Jvmti, MethodId};

/// Decodes a C string in the JVM's modified UTF-8.
///
/// # Safety
/// The pointer is null or the start of a C string.
pub unsafe fn c_text(text: *const c_char) -> Option<String> {
    // SAFETY: the pointer is not null here, so the caller guarantees that it starts a C string.
    let bytes = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_bytes())?;
    // Only an unpaired surrogate fails to decode.
    Some(cesu8::from_java_cesu8(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes)).into_owned())
}
