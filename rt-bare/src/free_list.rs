//! A first-fit allocator that keeps the free parts of one region in address order. Any part of a block can be freed,
//! which lets the heap give up its end.

use core::cell::Cell;
use core::ops::Range;
use core::ptr::NonNull;

/// Addresses and sizes are multiples of this.
const UNIT: usize = 16;

type Link = Cell<Option<NonNull<Gap>>>;

/// Lies at the start of the free range that it describes.
struct Gap {
    size: usize,
    next: Link,
}

pub struct FreeList {
    first: Link,
}

fn follow(link: &Link) -> Option<(Range<usize>, &Link)> {
    // SAFETY: a link points at a gap, which lies in memory that only the list uses.
    let (start, gap) = link.get().map(|gap| (gap.addr().get(), unsafe { gap.as_ref() }))?;
    Some((start..start + gap.size, &gap.next))
}

/// # Safety
/// The range is aligned, and only the list uses it.
unsafe fn insert(link: &Link, range: Range<usize>, next: Option<NonNull<Gap>>) {
    let gap = NonNull::new(range.start as *mut Gap).filter(|_| !range.is_empty());
    // SAFETY: an aligned range that is not empty has room for a gap.
    gap.inspect(|gap| unsafe { gap.write(Gap { size: range.len(), next: Cell::new(next) }) });
    link.set(gap.or(next));
}

impl FreeList {
    pub const fn new() -> FreeList {
        FreeList { first: Cell::new(None) }
    }

    /// # Safety
    /// Only the list, and those that it gives blocks to, use the region from now on.
    pub unsafe fn reset(&self, region: Range<usize>) {
        // SAFETY: the caller's contract.
        unsafe { insert(&self.first, region.start.next_multiple_of(UNIT)..region.end / UNIT * UNIT, None) };
    }

    pub fn largest(&self) -> usize {
        let gaps = core::iter::successors(follow(&self.first), |(_, next)| follow(next));
        gaps.map(|(range, _)| range.len()).max().unwrap_or(0)
    }

    /// Allocates the bottom of the first gap that is large enough.
    pub fn take(&self, bytes: usize) -> Option<NonNull<u8>> {
        let size = bytes.max(1).checked_next_multiple_of(UNIT)?;
        let mut link = &self.first;
        loop {
            let (gap, next) = follow(link)?;
            if gap.len() >= size {
                // SAFETY: the rest of the gap is still the list's.
                unsafe { insert(link, gap.start + size..gap.end, next.get()) };
                return NonNull::new(gap.start as *mut u8);
            }
            link = next;
        }
    }

    /// Frees a range, and merges it with its neighbours. It writes only to the first 16 bytes of the range.
    ///
    /// # Safety
    /// The range is aligned, lies within what `take` gave, and is not used any more.
    pub unsafe fn give(&self, start: usize, bytes: usize) {
        let mut range = start..start + bytes.next_multiple_of(UNIT);
        let mut link = &self.first;
        while let Some((_, next)) = follow(link).filter(|(gap, _)| gap.end < range.start) {
            link = next;
        }
        while let Some((gap, next)) = follow(link).filter(|(gap, _)| gap.start <= range.end) {
            range = range.start.min(gap.start)..range.end.max(gap.end);
            link.set(next.get());
        }
        // SAFETY: the range is the caller's, joined with the gaps that touched it.
        unsafe { insert(link, range, link.get()) };
    }
}

const _: () = assert!(size_of::<Gap>() <= UNIT);
