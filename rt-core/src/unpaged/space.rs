//! Takes the heap's region and the card table from a platform's one range of free memory. References are based.

use core::ops::Range;

use rimage_abi::image::{Header, LARGEST_PAGE};

use crate::heap::{GRANULE, MIN_SIZE, TABLE_BYTES_PER_CARD};
use crate::memory::{CARD_SIZE, Memory, Ref};
use crate::options::Options;
use crate::report::Line;
use crate::space::{cannot_reserve, cards_size, limit, make_blanks};
use crate::{Platform, Stream};

/// The native memory that even the smallest program needs: an arena, and a buffer for its output.
const MIN_NATIVE: usize = 160 << 10;
/// The default heap leaves this further fraction of memory free, so that a few threads can start without a collection.
const NATIVE_SHARE: usize = 128;

/// Returns the space and the heap's region in it, or exits with a message. It leaves room for the main thread's stack.
///
/// # Safety
/// The header is the running image's, and the platform has reserved nothing for this run yet.
pub(crate) unsafe fn reserve(
    platform: &dyn Platform,
    header: &Header,
    options: &Options,
    main_stack: usize,
) -> (Memory, Range<Ref>) {
    let free = platform.largest_free();
    let block = platform.reserve_dirty(free).unwrap_or_else(|| cannot_reserve(platform, "the heap"));
    let (bottom, data, origin) = (block.addr().get(), core::ptr::from_ref(header) as usize, header.data_start as usize);
    // The space starts with unused offsets. The image's arrays of zeros follow those, and then its data.
    let blanks = LARGEST_PAGE as usize;
    let stays = !platform.runs_again() && header.blank_count == 0 && (origin..bottom).contains(&data);
    let base = if stays { data - origin } else { bottom.saturating_sub(blanks).next_multiple_of(CARD_SIZE) };
    let start = bottom.saturating_sub(base).max(header.data_end as Ref).next_multiple_of(GRANULE);

    let room = (bottom + free).saturating_sub(base + start + cards_size(start) + main_stack + MIN_NATIVE);
    let heap_in = |room: usize| {
        let size = room / (CARD_SIZE + 1 + TABLE_BYTES_PER_CARD) * CARD_SIZE;
        size.min(limit(header).saturating_sub(start)) / GRANULE * GRANULE
    };
    let (largest, wanted) = (heap_in(room), options.max_heap.unwrap_or(options.heap.initial_size).max(MIN_SIZE));
    if largest < MIN_SIZE {
        cannot_reserve(platform, "the heap and the stack; give the image more memory, or try a smaller -Xss");
    } else if wanted > largest {
        let mut line = Line::new(platform, Stream::Error);
        line.text("error: the largest heap that fits is -Xmx").number(largest >> 10, 10).text("k").exit(1);
    }
    let default = if options.max_heap.is_some() { 0 } else { heap_in(room - room / NATIVE_SHARE) };
    let default = options.heap_share.map_or(default, |share| default.min(share / GRANULE * GRANULE));
    let end = start + wanted.next_multiple_of(GRANULE).max(default);

    // SAFETY: the block is fresh, and reaches beyond the copy of the data and the region. Nothing uses the rest.
    unsafe {
        if !stays {
            platform.discard(base + blanks, origin - blanks);
            platform.copy_pages(data, base + origin, header.data_end as usize - origin);
        }
        let used = base + end - bottom;
        platform.unreserve(block.add(used), free - used);
    }
    let cards = platform.reserve(cards_size(end)).and_then(|cards| cards.addr().get().checked_sub(base));
    let cards = cards.unwrap_or_else(|| cannot_reserve(platform, "the card table"));
    // SAFETY: the data lies at its place above the base, and the region and the cards belong to the heap.
    let memory = unsafe { Memory::new(base, header).with_cards(cards) };
    make_blanks(platform, header, memory);
    (memory, start..end)
}
