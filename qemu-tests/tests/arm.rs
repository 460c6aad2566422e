//! What Arm's hardware needs and QEMU does not, so that mostly only an image's instructions can show it.

use std::process::Command;

use goblin::elf::Elf;
use qemu_tests::{Image, hotspot, own_path, run};
use tempfile::NamedTempFile;
use yaxpeax_arch::{Decoder, U8Reader};
use yaxpeax_arm::armv8::a64::InstDecoder;

fn fixture(name: &str) -> String {
    own_path(&format!("fixtures/arm/{name}")).display().to_string()
}

fn assemble(name: &str) -> NamedTempFile {
    let object = NamedTempFile::with_suffix(".o").unwrap();
    run(Command::new("aarch64-linux-gnu-gcc").args(["-c", &fixture(name), "-o"]).arg(object.path())).succeeded();
    object
}

struct Instruction {
    address: u64,
    /// The mnemonic, and then the operands. It is empty for what does not decode.
    words: Vec<String>,
}

impl Instruction {
    fn word(&self, index: usize) -> &str {
        self.words.get(index).map_or("", String::as_str)
    }

    fn accesses_memory(&self) -> bool {
        ["ld", "st", "prf"].iter().any(|prefix| self.word(0).starts_with(prefix))
    }

    /// The general registers among these operands, by their numbers.
    fn registers(&self, skipped: usize) -> impl Iterator<Item = &str> {
        self.words.iter().skip(1 + skipped).filter_map(|word| word.strip_prefix(['x', 'w']))
    }
}

fn instructions(image: &Image) -> Vec<Instruction> {
    let bytes = image.bytes();
    let sections = Elf::parse(&bytes).unwrap().section_headers;
    let decode = |(address, word): (u64, &[u8])| {
        let text = InstDecoder::default().decode(&mut U8Reader::new(word)).map(|it| it.to_string()).unwrap_or_default();
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        Instruction { address, words: words.map(Into::into).collect() }
    };
    let code = sections.iter().filter(|section| section.is_executable());
    code.flat_map(|it| (it.sh_addr..).step_by(4).zip(bytes[it.file_range().unwrap()].chunks(4))).map(decode).collect()
}

/// A memory access, and then a 64-bit multiply-accumulate that does not wait for what that loads.
fn has_erratum_835769(code: &[Instruction]) -> bool {
    let (access, product) = (&code[0], &code[1]);
    let accumulates = ["madd", "msub", "smaddl", "smsubl", "umaddl", "umsubl"].contains(&product.word(0));
    let waits = access.word(0).starts_with("ld")
        && access.word(1).strip_prefix(['x', 'w']).is_some_and(|loaded| product.registers(1).any(|it| it == loaded));
    accumulates && product.word(1).starts_with('x') && access.accesses_memory() && !waits
}

/// An `adrp` in the last two words of a page, an access that leaves its result alone, and soon one at that address.
fn has_erratum_843419(code: &[Instruction]) -> bool {
    let page = code[0].word(1);
    let uses_page = |it: &Instruction| it.accesses_memory() && it.word(2) == page;
    code[0].word(0) == "adrp"
        && code[0].address & 0xfff >= 0xff8
        && code[1].accesses_memory()
        && !(code[1].word(0).starts_with("ld") && code[1].registers(0).next() == page.strip_prefix('x'))
        && (uses_page(&code[2]) || !code[2].word(0).starts_with('b') && uses_page(&code[3]))
}

#[test]
fn no_code_meets_the_errata_of_the_cortex_a53() {
    let (source, object) = (fixture("Products.java"), assemble("page_end.s"));
    let expected = run(hotspot().args([&source, "without native code"]));
    for target in ["aarch64-unknown-linux-none", "aarch64-unknown-linux-gnu", "aarch64-unknown-none"] {
        let image = Image::build([&source, "--target", target, "--link", object.path().to_str().unwrap()]);
        run(&mut image.command()).assert_same_as(&expected);
        let code = instructions(&image);
        let is_veneer = |it: &[Instruction]| it[0].word(0) == "madd" && it[1].word(0) == "b";
        assert!(code.windows(2).any(is_veneer));
        assert!(code.windows(2).any(|it| it[0].word(0) == "nop" && it[1].address & 0xfff == 0xff8));
        for window in code.windows(4) {
            assert!(!has_erratum_835769(window), "835769 at {:#x} for {target}", window[0].address);
            assert!(!has_erratum_843419(window), "843419 at {:#x} for {target}", window[0].address);
        }
    }
}
