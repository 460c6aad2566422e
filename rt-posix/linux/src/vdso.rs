//! Finds a function in the shared object that the kernel maps into every process.

use core::ffi::CStr;

use linux_raw_sys::elf::{
    DT_GNU_HASH, DT_HASH, DT_NULL, DT_STRTAB, DT_SYMTAB, Elf_Dyn, Elf_Ehdr, Elf_Phdr, Elf_Sym, PT_DYNAMIC, PT_LOAD,
};

/// # Safety
/// A well-formed shared object lies at `start`, as in its file.
pub unsafe fn find(start: usize, name: &CStr) -> Option<usize> {
    // SAFETY: each read follows the object's own headers.
    unsafe {
        let header = &*(start as *const Elf_Ehdr);
        let segments = core::slice::from_raw_parts((start + header.e_phoff) as *const Elf_Phdr, header.e_phnum.into());
        let segment = |kind| segments.iter().find(|segment| segment.p_type == kind);
        let load = segment(PT_LOAD)?;
        let bias = (start + load.p_offset).wrapping_sub(load.p_vaddr);
        let dynamic = (start + segment(PT_DYNAMIC)?.p_offset) as *const Elf_Dyn;
        let table = |tag| {
            let mut entries = (0..).map(|index| &*dynamic.add(index)).take_while(|entry| entry.d_tag != DT_NULL);
            entries.find(|entry| entry.d_tag == tag).map(|entry| bias.wrapping_add(entry.d_un.d_ptr))
        };
        // Only a hash table tells the number of symbols, and a kernel may have either kind.
        let count = match table(DT_HASH) {
            Some(hashes) => *(hashes as *const u32).add(1),
            None => count_by_gnu_hash(table(DT_GNU_HASH)? as *const u32),
        };
        let symbols = core::slice::from_raw_parts(table(DT_SYMTAB)? as *const Elf_Sym, count as usize);
        let names = table(DT_STRTAB)?;
        let symbol =
            symbols.iter().find(|symbol| CStr::from_ptr((names + symbol.st_name as usize) as *const _) == name)?;
        Some(bias.wrapping_add(symbol.st_value))
    }
}

/// Counts the symbols of a GNU hash table. After a header of four words and a Bloom filter, each bucket names the first
/// symbol of its chain. Then comes a word for each hashed symbol, whose lowest bit ends a chain. Chains lie in the
/// order of their buckets, so the last symbol is at the end of the last bucket's chain.
///
/// # Safety
/// The table is well formed.
unsafe fn count_by_gnu_hash(table: *const u32) -> u32 {
    // SAFETY: each read follows the table's own header.
    unsafe {
        let [bucket_count, first_hashed, filter_size] = *table.cast::<[u32; 3]>();
        let buckets = table.add(4).cast::<usize>().add(filter_size as usize).cast::<u32>();
        let buckets = core::slice::from_raw_parts(buckets, bucket_count as usize);
        let Some(mut last) = buckets.iter().copied().rfind(|&first| first != 0) else { return 0 };
        while *buckets.as_ptr_range().end.add((last - first_hashed) as usize) & 1 == 0 {
            last += 1;
        }
        last + 1
    }
}
