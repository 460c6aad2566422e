//! All that the runtime imports. Each is listed in `glibc.txt` for the linker.

use core::ffi::c_char;

/// Room for a `pthread_attr_t` on either ISA.
pub type Attributes = [usize; 8];

pub const PTHREAD_CREATE_DETACHED: i32 = 1;

unsafe extern "C" {
    pub fn __libc_start_main();
    pub safe fn __errno_location() -> *mut i32;
    pub safe fn getauxval(key: usize) -> usize;
    pub fn dlsym(library: usize, name: *const c_char) -> usize;

    pub fn pthread_attr_init(attributes: &mut Attributes) -> i32;
    pub fn pthread_attr_destroy(attributes: &mut Attributes) -> i32;
    pub fn pthread_attr_getstack(attributes: &Attributes, bottom: &mut usize, bytes: &mut usize) -> i32;
    pub fn pthread_attr_setstacksize(attributes: &mut Attributes, bytes: usize) -> i32;
    pub fn pthread_attr_setdetachstate(attributes: &mut Attributes, state: i32) -> i32;
    pub fn pthread_getattr_np(thread: usize, attributes: &mut Attributes) -> i32;
    pub fn pthread_create(
        thread: &mut usize,
        attributes: &Attributes,
        main: unsafe extern "C" fn(usize) -> usize,
        argument: usize,
    ) -> i32;
    pub safe fn pthread_self() -> usize;
    pub fn pthread_key_create(key: &mut u32, destructor: Option<unsafe extern "C" fn(usize)>) -> i32;
    pub fn pthread_getspecific(key: u32) -> usize;
    pub fn pthread_setspecific(key: u32, value: usize) -> i32;
}
