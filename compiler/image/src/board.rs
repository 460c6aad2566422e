//! The linker script of a bare-metal executable.

use object::{Object, ObjectSegment};
use rimage_abi::board::{BOARD, RESET};
use rimage_target::Board;

use crate::DATA_SECTION;

/// The RAM that must remain free for the smallest heap, the main thread's stack, and the buffers that any program
/// needs.
const MIN_FREE: u64 = 640 << 10;
/// Whether the linked executable leaves enough of the board's RAM to the runtime.
pub(crate) fn fits(board: &Board, executable: &[u8]) -> bool {
    let end = |file: object::File| file.segments().map(|segment| segment.address() + segment.size()).max();
    object::File::parse(executable).ok().and_then(end).is_some_and(|end| end + MIN_FREE <= board.to_abi().ram_end)
}

/// Returns a script for one segment at the start of RAM, whose first instruction is the entry point. The runtime uses
/// the rest of RAM.
pub(crate) fn linker_script(board: &Board) -> String {
    let abi = board.to_abi();
    let start = abi.ram_start;
    let words = abi.words().map(|word| format!("QUAD({word:#x})")).join(" ");
    format!(
        r#"ENTRY({RESET})
PHDRS {{ all PT_LOAD; }}
SECTIONS {{
  . = {start:#x};
  .text : {{ KEEP(*(.text.{RESET})) *(.text .text.*) }} :all
  .rodata : ALIGN(8) {{ *(.rodata .rodata.* .got) . = ALIGN(8); {BOARD} = .; {words} }}
  .data : {{ *({DATA_SECTION}) *(.data .data.*) }}
  .bss : ALIGN(16) {{ rimage_bss_start = .; *(.bss .bss.*) . = ALIGN(16); rimage_bss_end = .; }}
  /DISCARD/ : {{ *(.eh_frame .eh_frame_hdr) }}
}}
"#
    )
}
