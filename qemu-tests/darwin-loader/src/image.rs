//! What the kernel and dyld do: check the file, map it, and fix up its pointers.

use std::collections::HashMap;
use std::ffi::{CStr, c_char};
use std::fs::File;
use std::os::fd::AsRawFd;

use goblin::mach::load_command::CommandVariant;
use goblin::mach::{MachO, cputype, header};

use crate::memory::{self, PAGE};
use crate::translate::as_path;
use crate::{d, l};

pub type Main = unsafe extern "C" fn(i32, *const *const c_char, *const *const c_char, *const *const c_char) -> i32;

/// From `<mach-o/loader.h>` and `<mach-o/fixup-chains.h>`.
const PLATFORM_MACOS: u32 = 1;
const SG_READ_ONLY: u32 = 0x10;
const DYLD_CHAINED_IMPORT: usize = 1;
const DYLD_CHAINED_PTR_64: usize = 2;
const DYLD_CHAINED_PTR_64_OFFSET: usize = 6;
const DYLD_CHAINED_PTR_START_NONE: usize = 0xffff;
/// 14.4, the first with `os_sync_wait_on_address`.
const OLDEST_SYSTEM: u32 = 14 << 16 | 4 << 8;

fn check(is_so: bool, problem: &str) {
    if !is_so {
        refuse!("the image {problem}");
    }
}

/// The addresses of a library's symbols.
pub type Exports = HashMap<String, usize>;

pub unsafe fn load(path: &CStr) -> Main {
    let (_, base, entry) = map(path, header::MH_EXECUTE);
    std::mem::transmute::<usize, Main>(base + entry.unwrap_or_else(|| refuse!("the image has no entry point")))
}

pub unsafe fn load_library(path: &CStr) -> Exports {
    let (image, base, _) = map(path, header::MH_DYLIB);
    let exports = image.exports().unwrap_or_else(|cause| refuse!("cannot read the exports of {path:?}: {cause}"));
    exports.into_iter().map(|export| (export.name, base + export.offset as usize)).collect()
}

/// Returns the file's contents, its address and the offset of its entry point.
unsafe fn map(path: &CStr, kind: u32) -> (MachO<'static>, usize, Option<usize>) {
    let file = File::open(as_path(path.as_ptr())).unwrap_or_else(|cause| refuse!("cannot open {path:?}: {cause}"));
    let size = file.metadata().map_or(0, |status| status.len() as usize);
    let start = l::mmap(std::ptr::null_mut(), size, l::PROT_READ, l::MAP_PRIVATE, file.as_raw_fd(), 0);
    check(start != l::MAP_FAILED, "cannot be read");
    let bytes = std::slice::from_raw_parts(start.cast::<u8>(), size);
    let image = MachO::parse(bytes, 0).unwrap_or_else(|cause| refuse!("{path:?} is no Mach-O file: {cause}"));
    check(image.header.cputype == cputype::CPU_TYPE_ARM64, "is not for arm64");
    let is_executable = kind == header::MH_EXECUTE;
    check(image.header.filetype == kind, if is_executable { "is no executable" } else { "is no library" });
    check(!is_executable || image.header.flags & header::MH_PIE != 0, "is not position independent");
    check(image.libs[1..] == ["/usr/lib/libSystem.B.dylib"], "needs other libraries than libSystem");

    let (mut entry, mut fixups, mut is_signed, mut is_for_macos) = (None, None, false, false);
    for command in &image.load_commands {
        use CommandVariant::*;
        match &command.command {
            Main(main) => entry = Some(main.entryoff as usize),
            DyldChainedFixups(data) => fixups = Some(&bytes[data.dataoff as usize..][..data.datasize as usize]),
            CodeSignature(data) => is_signed = (data.dataoff + data.datasize) as usize == size,
            BuildVersion(version) => {
                is_for_macos = version.platform == PLATFORM_MACOS && version.minos >= OLDEST_SYSTEM
            }
            Segment64(_) | Symtab(_) | Dysymtab(_) | LoadDylinker(_) | LoadDylib(_) | IdDylib(_) | Uuid(_) => {}
            DyldExportsTrie(_) | FunctionStarts(_) | DataInCode(_) => {}
            other => refuse!("unknown load command {:#x}", other.cmd()),
        }
    }
    check(is_signed, "does not end with a signature");
    check(is_for_macos, "does not ask for macOS 14.4 or later");
    let [first, .., last] = &image.segments[..] else { refuse!("the image lacks segments") };
    let keeps_free = first.vmaddr == 0 && first.vmsize >= 1 << 32 && first.initprot == 0;
    check(keeps_free || !is_executable, "does not keep the lowest 4 GiB free");
    let mapped = &image.segments[usize::from(is_executable)..];
    let text = &mapped[0];

    let base = memory::reserve((last.vmaddr + last.vmsize - text.vmaddr) as usize);
    let segments = mapped.iter().map(|it| (it, (base + (it.vmaddr - text.vmaddr) as usize) as *mut _));
    for (segment, place) in segments.clone() {
        check(((segment.vmaddr | segment.fileoff) as usize).is_multiple_of(PAGE), "has a segment that starts no page");
        let (access, flags) = (l::PROT_READ | l::PROT_WRITE, l::MAP_PRIVATE | l::MAP_FIXED);
        l::mprotect(place, segment.vmsize as usize, access);
        l::mmap(place, segment.filesize as usize, access, flags, file.as_raw_fd(), segment.fileoff as i64);
    }
    fix_up(fixups.unwrap_or_else(|| refuse!("the image has no chained fixups")), base, text.vmaddr as usize);
    for (segment, place) in segments {
        let access = if segment.flags & SG_READ_ONLY != 0 { d::PROT_READ } else { segment.initprot as i32 };
        check(access & d::PROT_WRITE == 0 || access & d::PROT_EXEC == 0, "has writable code");
        l::mprotect(place, segment.vmsize as usize, access);
    }
    (image, base, entry)
}

/// `base` is where the image is, and `linked` where it was linked to be.
unsafe fn fix_up(fixups: &[u8], base: usize, linked: usize) {
    let number = |at: usize, size: usize| fixups[at..at + size].iter().rfold(0, |all, &byte| all << 8 | byte as usize);
    let [starts, imports, names, import_count, import_format] = [4, 8, 12, 16, 20].map(|at| number(at, 4));
    check(import_format == DYLD_CHAINED_IMPORT, "has imports of an unknown format");
    let bind = |import: usize| {
        let name = CStr::from_bytes_until_nul(&fixups[names + (import >> 9)..]).unwrap_or_default().to_string_lossy();
        check(import & 0x1ff == 1, "has an import that is weak, or is not from libSystem");
        name.strip_prefix('_').and_then(crate::find).unwrap_or_else(|| refuse!("unknown import {name}"))
    };
    let imports: Vec<usize> = (0..import_count).map(|index| bind(number(imports + 4 * index, 4))).collect();

    for offset in (0..number(starts, 4)).map(|index| number(starts + 4 + 4 * index, 4)).filter(|&offset| offset != 0) {
        let segment = starts + offset;
        let origin = match number(segment + 6, 2) {
            DYLD_CHAINED_PTR_64 => base.wrapping_sub(linked),
            DYLD_CHAINED_PTR_64_OFFSET => base,
            format => refuse!("unknown format of pointers {format}"),
        };
        for page in 0..number(segment + 20, 2) {
            let first = number(segment + 22 + 2 * page, 2);
            let start = base + number(segment + 8, 8) + page * number(segment + 4, 2);
            let mut next = (first != DYLD_CHAINED_PTR_START_NONE).then_some((start + first) as *mut usize);
            while let Some(place) = next {
                let word = place.read_unaligned();
                place.write_unaligned(if word >> 63 != 0 {
                    imports[word & 0xff_ffff] + (word >> 24 & 0xff)
                } else {
                    origin.wrapping_add(word & 0xf_ffff_ffff) | (word >> 36 & 0xff) << 56
                });
                next = Some(word >> 51 & 0xfff).filter(|&step| step != 0).map(|step| place.byte_add(4 * step));
            }
        }
    }
}
