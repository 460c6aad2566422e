//! What the heap remembers of its use, for reports.

use super::Heap;

/// In bytes.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub used: usize,
    pub size: usize,
}

#[derive(Clone, Copy, Default)]
pub struct History {
    pub peak: Usage,
    /// After the last collection.
    pub collected: Usage,
    pub young_nanoseconds: usize,
    pub full_nanoseconds: usize,
}

impl Heap<'_> {
    /// The present usage, which may be a new peak.
    pub fn note_usage(&mut self) -> Usage {
        let (now, peak) = (Usage { used: self.used(), size: self.size() }, self.history.peak);
        self.history.peak = Usage { used: peak.used.max(now.used), size: peak.size.max(now.size) };
        now
    }

    /// Whether each collection is reported.
    pub fn prints(&mut self) -> &mut bool {
        &mut self.settings.prints
    }
}
