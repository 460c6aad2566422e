//! The linker script of a bare-metal executable.

use rimage_abi::board::{BOARD, RESET};
use rimage_target::Board;

use crate::DATA_SECTION;

/// The smallest heap, the main thread's stack, and the buffers that any program needs.
const MIN_FREE: u64 = 640 << 10;
/// What the linker says if the image leaves less.
pub(crate) const DOES_NOT_FIT: &str = "rimage: the image does not fit";

/// One segment from the start of RAM, whose first instruction is the entry. The rest of RAM is the runtime's.
pub(crate) fn linker_script(board: &Board) -> String {
    let abi = board.to_abi();
    let (start, end) = (abi.ram_start, abi.ram_end);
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
ASSERT(rimage_bss_end + {MIN_FREE} <= {end:#x}, "{DOES_NOT_FIT}")
"#
    )
}
