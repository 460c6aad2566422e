//! An image for macOS: what it prints, and what only a Mac would otherwise check of its file.

use std::collections::HashSet;
use std::fs;
use std::sync::LazyLock;

use goblin::mach::MachO;
use goblin::mach::load_command::CommandVariant;
use qemu_tests::{Image, compile_fixture, hotspot, own_path, rimage, run};
use sha2::{Digest, Sha256};
use yaxpeax_arch::{Decoder, U8Reader};
use yaxpeax_arm::armv8::a64::InstDecoder;

/// With the file's bytes, what the build and a run printed.
static MAC: LazyLock<(Vec<u8>, String, String)> = LazyLock::new(|| {
    let image = Image::of_class(&compile_fixture("macos", &[]), "Mac", &["--target", "aarch64-apple-darwin", "-Ob"]);
    (image.bytes(), image.log.clone(), run(&mut image.command()).succeeded().text().into())
});

fn parsed() -> MachO<'static> {
    MachO::parse(&MAC.0, 0).unwrap()
}

#[test]
fn a_program_meets_the_names_and_numbers_of_macos() {
    let expected = "Mac OS X libz.dylib
version true
USR1 30
packages true false
charsets true
self true
locales true true
1970-01-01T00:33:20.5Z 1970-01-01T00:50:00Z
owner true
store true
text/html
mapped 7
loopback true true true
localhost/8
idle 77
KQueueSelectorImpl 0 1 1 1 7
connected false
child true word
exit 158 true
deleted true
deflated 17
virtual
";
    assert_eq!(MAC.2, expected);
    assert!(!MAC.1.contains("warning"), "{}", MAC.1);
}

/// The loader's `memmove` and `memset` store byte by byte, as Apple's may.
#[test]
fn no_copy_or_fill_tears_an_element() {
    let source = own_path("programs/concurrency/WholeElements.java");
    let image = Image::build([source.to_str().unwrap(), "--target", "aarch64-apple-darwin", "-Ob"]);
    run(&mut image.command()).assert_same_as(&run(hotspot().arg(source)));
}

/// The layouts are those of xnu's `cs_blobs.h`, and are big-endian.
#[test]
fn the_signature_is_ad_hoc_and_covers_every_page() {
    const EMBEDDED_SIGNATURE: usize = 0xfade_0cc0;
    const CODE_DIRECTORY: usize = 0xfade_0c02;
    const AD_HOC: usize = 2;
    const SHA_256: u8 = 2;
    let start = parsed().load_commands.iter().find_map(|command| match command.command {
        CommandVariant::CodeSignature(data) => Some(data.dataoff as usize),
        _ => None,
    });
    let (signed, signature) = MAC.0.split_at(start.unwrap());
    let word = |bytes: &[u8], at: usize| u32::from_be_bytes(*bytes[at..].first_chunk().unwrap()) as usize;
    assert_eq!((word(signature, 0), word(signature, 8)), (EMBEDDED_SIGNATURE, 1));

    let directory = &signature[word(signature, 16)..];
    let [magic, flags, hashes, count, limit] = [0, 12, 16, 28, 32].map(|at| word(directory, at));
    assert_eq!((magic, flags & AD_HOC, limit, directory[37]), (CODE_DIRECTORY, AD_HOC, signed.len(), SHA_256));
    let pages = signed.chunks(1 << directory[39]);
    assert_eq!(count, pages.len());
    for (index, page) in pages.enumerate() {
        assert_eq!(directory[hashes + 32 * index..][..32], Sha256::digest(page)[..], "page {index}");
    }
}

/// The run above shows more: the loader binds only names that the `libc` crate declares or the macOS JDK imports.
#[test]
fn every_import_is_a_public_name_of_libsystem() {
    let file = parsed();
    assert_eq!(file.libs, ["self", "/usr/lib/libSystem.B.dylib"]);
    let imports: Vec<_> = file.symbols().map(Result::unwrap).filter(|(_, symbol)| symbol.is_undefined()).collect();
    assert!(["_kevent", "_posix_spawn", "_pthread_create"].iter().all(|name| imports.iter().any(|it| it.0 == *name)));
    for (name, symbol) in imports {
        assert_eq!(symbol.n_desc >> 8, 1, "{name} is not bound to libSystem");
        assert!(!name.starts_with("__") || ["___error", "__exit"].contains(&name), "{name} is private");
        assert!(!name.contains("syscall"), "{name} is no stable interface");
    }
}

/// Apple changes its system calls at will, and may zero x18 at any moment.
#[test]
fn the_code_has_no_system_call_and_leaves_x18_alone() {
    const INSTRUCTIONS: u32 = 0x8000_0400;
    let sections = parsed().segments.iter().flat_map(|segment| segment.sections().unwrap()).collect::<Vec<_>>();
    let mut decoded = 0;
    for (section, code) in sections.iter().filter(|(section, _)| section.flags & INSTRUCTIONS != 0) {
        let (words, _) = code.as_chunks::<4>();
        let constants: HashSet<_> = (0..).zip(words).flat_map(|(at, word)| loaded_words(at, *word)).collect();
        for (index, word) in (0..).zip(words).filter(|(index, _)| !constants.contains(index)) {
            // What does not decode is padding, or an entry of a jump table.
            let Ok(instruction) = InstDecoder::default().decode(&mut U8Reader::new(word)) else { continue };
            let text = instruction.to_string();
            let is_forbidden = text.split(|c: char| !c.is_alphanumeric()).any(|it| ["svc", "x18", "w18"].contains(&it));
            assert!(!is_forbidden, "{text} at {:#x}", section.addr + 4 * index as u64);
            decoded += 1;
        }
    }
    assert!(decoded > 100_000, "only {decoded} instructions");
}

/// The indices of the words among the code that an instruction loads as a literal.
fn loaded_words(index: i32, instruction: [u8; 4]) -> std::ops::Range<i32> {
    let instruction = u32::from_le_bytes(instruction);
    if instruction & 0x3b00_0000 != 0x1800_0000 {
        return 0..0;
    }
    let start = index + ((instruction << 8) as i32 >> 13);
    start..start + (1 << (instruction >> 30))
}

#[test]
#[cfg(target_os = "linux")]
fn the_loader_refuses_what_it_does_not_know() {
    let refusal = |old: &[u8], new: &[u8]| {
        let (mut bytes, file) = (MAC.0.clone(), tempfile::NamedTempFile::new().unwrap());
        for (start, _) in MAC.0.windows(old.len()).enumerate().filter(|(_, window)| *window == old) {
            bytes[start..][..new.len()].copy_from_slice(new);
        }
        fs::write(&file, bytes).unwrap();
        let outcome = run(rimage("exec").arg(file.path()));
        assert_eq!(outcome.status.code(), Some(125), "{}", outcome.stderr);
        outcome.stderr
    };
    assert_eq!(refusal(b"\0_kevent\0", b"\0_kevenT"), "darwin-loader: unknown import _kevenT\n");
    // `mov w3, #0x1002` passes MAP_ANON and MAP_PRIVATE. Linux's MAP_ANONYMOUS is 0x20.
    let [darwin, linux] = [0x1002, 0x22].map(|flags: u32| (0x5280_0003 | flags << 5).to_le_bytes());
    assert_eq!(refusal(&darwin, &linux), "darwin-loader: unknown flags 0x20 for mmap\n");
}
