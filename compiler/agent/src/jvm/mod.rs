//! The few functions of JNI and JVMTI that the agent calls, behind safe types.
//!
//! Both interfaces are tables of functions. A call names its slot as the specifications number it.

/// Calls the function in a slot of a table, with the types of the arguments as its signature.
macro_rules! call {
    ($table:expr, $slot:expr, ($($argument:expr => $ty:ty),*) -> $result:ty) => {{
        let function = $table.add($slot).cast::<unsafe extern "C" fn($($ty),*) -> $result>().read();
        function($($argument),*)
    }};
}

mod jni;
mod jvmti;

use std::ffi::{CStr, c_char, c_void};

pub use jni::{Class, Jni, Object, RawEnv};
pub use jvmti::{Event, Frame, Jvmti, MethodId};

pub type Table = *const *const c_void;

/// Decodes the JVM's modified UTF-8, in which a character beyond 16 bits is two surrogates.
pub fn decode(bytes: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.to_owned();
    }
    let mut units: Vec<u16> = Vec::new();
    for &byte in bytes {
        match (byte, units.last_mut()) {
            (0x80..=0xbf, Some(unit)) => *unit = *unit << 6 | u16::from(byte & 0x3f),
            (0xe0.., _) => units.push((byte & 0x0f).into()),
            (0xc0.., _) => units.push((byte & 0x1f).into()),
            _ => units.push(byte.into()),
        }
    }
    String::from_utf16_lossy(&units)
}

/// # Safety
/// The pointer is null or the start of a C string.
pub unsafe fn c_text(text: *const c_char) -> Option<String> {
    // SAFETY: it is not null here, and the caller vouches for the rest.
    (!text.is_null()).then(|| decode(unsafe { CStr::from_ptr(text) }.to_bytes()))
}
