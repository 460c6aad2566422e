//! What no single run shows of memory: allocations that fail anywhere, and the order of accesses.

use std::process::Command;

use goblin::elf::Elf;
use qemu_tests::{Image, compile_fixture, hotspot, run};
use rimage_target::Target;
use yaxpeax_arch::{Decoder, U8Reader};
use yaxpeax_arm::armv8::a64::InstDecoder;

#[test]
fn an_allocation_may_fail_anywhere() {
    let classes = compile_fixture("allocation", &[]);
    let expected =
        run(hotspot().args(["-XX:-OmitStackTraceInFastThrow", "-cp"]).arg(&classes).arg("Retrying")).succeeded();
    let host = Target::host().unwrap().name;
    for (target, level) in [(&*host, "-O2"), (&host, "-Os"), (&host, "-Ob"), ("aarch64-unknown-linux-none", "-O2")] {
        let image = Image::of_class(&classes, "Retrying", &["--target", target, level]);
        for collections in [&[][..], &["-XX:GCStress=101"]] {
            let outcome = run(image.command().arg("-XX:AllocationFailureStress=1000").args(collections));
            outcome.assert_same_as(&expected);
            // A failure that comes while an error is being made is not seen apart from that.
            let failures: u32 = outcome.stderr.trim().parse().unwrap();
            assert!((990..=1000).contains(&failures), "{failures} failures for {target} at {level}");
        }
    }
}

/// The mnemonics of a method that was compiled for aarch64.
fn mnemonics(image: &Image, method: &str) -> Vec<String> {
    let bytes = image.bytes();
    let elf = Elf::parse(&bytes).unwrap();
    let is_wanted = |name: Option<&str>| name.is_some_and(|name| name.starts_with(method));
    let symbol = elf.syms.iter().find(|symbol| is_wanted(elf.strtab.get_at(symbol.st_name))).unwrap();
    let section = &elf.section_headers[symbol.st_shndx];
    let code = &bytes[(symbol.st_value - section.sh_addr + section.sh_offset) as usize..][..symbol.st_size as usize];
    let instructions = code.chunks(4).filter_map(|word| InstDecoder::default().decode(&mut U8Reader::new(word)).ok());
    instructions.map(|instruction| instruction.opcode.to_string()).collect()
}

fn count(mnemonics: &[String], wanted: &str) -> usize {
    mnemonics.iter().filter(|mnemonic| mnemonic.starts_with(wanted)).count()
}

fn for_aarch64(main_class: &str) -> Image {
    let mut options = vec!["--target", "aarch64-unknown-linux-none", "-g"];
    options.extend(["inline", "inline-last", "unfold"].into_iter().flat_map(|pass| ["--disable-pass", pass]));
    Image::of_class(&compile_fixture("ordering", &[]), main_class, &options)
}

#[test]
fn native_memory_is_ordered_in_a_program_without_threads() {
    let image = for_aarch64("Ordering");
    assert_eq!(count(&mnemonics(&image, "Ordering.fence("), "dmb"), 1);
    for mode in ["setRelease", "setVolatile"] {
        let method = format!("java.lang.invoke.VarHandleByteArrayAsInts$ByteBufferHandle.{mode}(");
        assert_eq!(count(&mnemonics(&image, &method), "stlr"), 1, "{mode}");
    }
}

#[test]
fn a_store_into_a_new_object_is_a_release_once_that_is_published() {
    let image = for_aarch64("Publishing");
    assert_eq!(count(&mnemonics(&image, "Publishing.fillFirst("), "stlr"), 1);
    assert_eq!(count(&mnemonics(&image, "Publishing.publishFirst("), "stlr"), 2);
}

#[test]
fn two_processes_never_both_miss_the_others_volatile_store() {
    let image = Image::of_class(&compile_fixture("ordering", &[]), "Dekker", &[]);
    let file = tempfile::NamedTempFile::new().unwrap();
    let side = |number: &str| run(Command::new(image.path()).arg(file.path()).arg(number)).succeeded();
    std::thread::scope(|scope| {
        let other = scope.spawn(|| side("1"));
        assert_eq!([side("0").text(), other.join().unwrap().text()], ["0 rounds out of order\n"; 2]);
    });
}
