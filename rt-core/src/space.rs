//! Reserves the space that references span: the heap's region and the card table, above the image's data.

use core::ops::Range;

use rimage_abi::image::Header;

use crate::heap::{GRANULE, MIN_SIZE, default_size};
use crate::memory::{CARD_SIZE, Memory, Ref};
use crate::options::Options;
use crate::report::Line;
use crate::runtime::Image;
use crate::{Platform, Stream};

/// At a fixed address, the heap starts and ends on a boundary of large pages.
const HEAP_ALIGNMENT: usize = 2 << 20;

/// Exits because start-up has failed to get memory.
pub fn cannot_reserve(platform: &dyn Platform, what: &str) -> ! {
    Line::new(platform, Stream::Error).text("error: cannot reserve memory for ").text(what).exit(1)
}

/// Returns the space and the heap's region in it, or exits with a message. If the default size is refused, it settles
/// for less. The heap commits the region as it grows.
///
/// # Safety
/// It is called once, with the running image, before any of its code.
pub(crate) unsafe fn reserve(platform: &dyn Platform, image: &Image, options: &Options) -> (Memory, Range<Ref>) {
    let header = image.header;
    let is_based = header.cards == 0;
    let start = if is_based {
        (header.data_end as Ref).next_multiple_of(GRANULE)
    } else {
        image.end.next_multiple_of(HEAP_ALIGNMENT)
    };
    let largest = limit(header) - start;
    let wanted = options.max_heap.unwrap_or(options.heap.initial_size).max(MIN_SIZE);
    if wanted > largest {
        let mut line = Line::new(platform, Stream::Error);
        line.text("error: the largest heap of this image is -Xmx").number(largest >> 20, 10).text("m");
        line.text(if header.reference_shift == 0 { "\n  fix: build it with --large-heap" } else { "" }).exit(1);
    }
    let share = || options.heap_share.unwrap_or_else(|| default_size(platform.physical_memory()));
    let default = || share().max(wanted).min(largest);
    let mut size = options.max_heap.unwrap_or_else(default).next_multiple_of(GRANULE);
    if !is_based {
        // SAFETY: the image lies at base zero, and the cards and the region are reserved before the value is used.
        let memory = unsafe { Memory::new(0, header) };
        let cards = memory.cards(header.objects_start as Ref..start + size);
        let cards = cards.start / GRANULE * GRANULE..cards.end.next_multiple_of(GRANULE);
        if !platform.reserve_at(cards.start, cards.len()) {
            cannot_reserve(platform, "the card table");
        }
    }
    while size >= wanted {
        // SAFETY: the caller vouches for the image, and for none of its code having run.
        let found = unsafe {
            if is_based {
                beside_data(platform, header, size).or_else(|| with_copy_of_data(platform, header, start, size))
            } else {
                platform.reserve_uncommitted(Some(start), size).map(|_| (Memory::new(0, header), start..start + size))
            }
        };
        if let Some((memory, region)) = found {
            make_blanks(platform, header, memory);
            return (memory, region);
        }
        size = size / 2 / GRANULE * GRANULE;
    }
    cannot_reserve(platform, "the heap; try a smaller -Xmx")
}

/// Creates the blanks, which are the large arrays of zeros that the file leaves out. With based references their memory
/// is already reserved.
pub(crate) fn make_blanks(platform: &dyn Platform, header: &Header, memory: Memory) {
    for index in 0..header.blank_count as usize {
        let [array, type_number, length] = memory.read::<[u32; 3]>(header.blanks as Ref + index * 12);
        // The granule that the data starts in has the executable's headers before it.
        let end = || header.data_start as Ref / GRANULE * GRANULE - GRANULE;
        if index == 0 && header.cards != 0 && !platform.reserve_at(array as Ref, end() - array as Ref) {
            cannot_reserve(platform, "the image's empty arrays");
        }
        // The first blank holds the shapes.
        if crate::heap::IS_OPEN && index == 0 {
            crate::heap::Types { memory, header }.start();
        }
        memory.initialize(array as Ref, type_number, length);
    }
}

/// Where the heap must end.
pub(crate) fn limit(header: &Header) -> Ref {
    (1 << (32 + header.reference_shift)) - HEAP_ALIGNMENT
}

/// The size of the card table for a space that ends at `end`. The collector reads it in words.
pub(crate) fn cards_size(end: Ref) -> usize {
    (end / CARD_SIZE).next_multiple_of(8)
}

/// Reserves the heap without moving the image's data. That works if the platform's memory lies close enough above the
/// data for references to reach it.
///
/// # Safety
/// As for [`reserve`].
unsafe fn beside_data(platform: &dyn Platform, header: &Header, size: usize) -> Option<(Memory, Range<Ref>)> {
    let base = (core::ptr::from_ref(header) as usize).checked_sub(header.data_start as usize);
    let base = base.filter(|_| header.blank_count == 0)?;
    let block = platform.reserve_uncommitted(None, GRANULE + size)?;
    let start = (block.as_ptr() as usize).checked_sub(base).map(|start| start.next_multiple_of(GRANULE));
    let start = start.filter(|&start| start + size <= limit(header));
    let cards = start.and_then(|start| platform.reserve(cards_size(start + size)));
    let cards_offset = cards.and_then(|cards| (cards.as_ptr() as usize).checked_sub(base));
    // SAFETY: both blocks are fresh. They become the heap and its cards, or are given back unused.
    unsafe {
        if let Some((start, cards)) = start.zip(cards_offset) {
            return Some((Memory::new(base, header).with_cards(cards), start..start + size));
        }
        start.zip(cards).into_iter().for_each(|(start, cards)| platform.unreserve(cards, cards_size(start + size)));
        platform.unreserve(block, GRANULE + size);
    }
    None
}

/// Reserves the whole space at any address, and copies the image's data into it.
///
/// # Safety
/// As for [`reserve`].
unsafe fn with_copy_of_data(
    platform: &dyn Platform,
    header: &Header,
    start: Ref,
    size: usize,
) -> Option<(Memory, Range<Ref>)> {
    let end = start + size;
    let block = platform.reserve_uncommitted(None, GRANULE + end + cards_size(end))?;
    let base = block.addr().get().next_multiple_of(GRANULE);
    let (data, data_size) = (core::ptr::from_ref(header) as usize, (header.data_end - header.data_start) as usize);
    // SAFETY: the data starts a page of the image, and the reservation has room for it, the heap and the cards.
    unsafe {
        if !platform.commit(base, start) || !platform.commit(base + end, cards_size(end)) {
            cannot_reserve(platform, "the image's data and the card table");
        }
        platform.copy_pages(data, base + header.data_start as usize, data_size);
        Some((Memory::new(base, header).with_cards(end), start..end))
    }
}
