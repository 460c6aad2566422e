//! The search of the vDSO, in copies of this process's own that have one kind of hash table each.
#![cfg(target_os = "linux")]

// Only an image can link the crate itself.
#[path = "../src/vdso.rs"]
mod vdso;

use std::ffi::CString;

use goblin::elf::Elf;
use linux_raw_sys::elf::{DT_GNU_HASH, DT_HASH};

/// A tag that means nothing to the search.
const DT_DEBUG: usize = 21;

fn own_vdso() -> Vec<usize> {
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let line = maps.lines().find(|line| line.ends_with("[vdso]")).unwrap();
    let mut bounds = line.split(['-', ' ']).map(|digits| usize::from_str_radix(digits, 16).unwrap());
    let (start, end) = (bounds.next().unwrap(), bounds.next().unwrap());
    // SAFETY: the kernel has mapped these pages, and never changes them.
    unsafe { std::slice::from_raw_parts(start as *const usize, (end - start) / size_of::<usize>()) }.to_vec()
}

#[test]
fn either_hash_table_leads_to_every_function() {
    let bytes: Vec<u8> = own_vdso().iter().flat_map(|word| word.to_ne_bytes()).collect();
    let file = Elf::parse(&bytes).unwrap();
    let segment = file.program_headers.iter().find(|it| it.p_type == goblin::elf::program_header::PT_DYNAMIC).unwrap();
    let tags: Vec<usize> = file.dynamic.as_ref().unwrap().dyns.iter().map(|entry| entry.d_tag as usize).collect();
    let functions: Vec<_> = file.dynsyms.iter().filter(|symbol| symbol.is_function()).collect();
    assert!(functions.len() > 2);

    for (kept, hidden) in [(DT_HASH, DT_GNU_HASH), (DT_GNU_HASH, DT_HASH)].into_iter().filter(|it| tags.contains(&it.0))
    {
        let mut copy = own_vdso();
        if let Some(index) = tags.iter().position(|&tag| tag == hidden) {
            copy[segment.p_offset as usize / size_of::<usize>() + 2 * index] = DT_DEBUG;
        }
        let start = copy.as_ptr() as usize;
        // SAFETY: the copy is a well-formed shared object.
        let find = |name: &str| unsafe { vdso::find(start, &CString::new(name).unwrap()) };
        for symbol in &functions {
            let name = &file.dynstrtab[symbol.st_name];
            assert_eq!(find(name), Some(start + symbol.st_value as usize), "{name} through table {kept:#x}");
        }
        assert_eq!(find("absent"), None);
    }
}
