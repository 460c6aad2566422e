//! The caller's input and output, and the bits that wait for room in the latter.

use core::marker::PhantomData;

/// Two ranges that are used up from the front. Java may pass one array for both, so they are not slices.
pub struct Streams<'a> {
    input: *const u8,
    input_left: usize,
    output: *mut u8,
    output_left: usize,
    borrows: PhantomData<&'a mut [u8]>,
}

impl<'a> Streams<'a> {
    pub fn new(input: &'a [u8], output: &'a mut [u8]) -> Streams<'a> {
        // SAFETY: both are borrowed for as long as the result lives.
        unsafe { Streams::from_raw(input.as_ptr(), input.len(), output.as_mut_ptr(), output.len()) }
    }

    /// # Safety
    /// The input stays readable and the output writable, and neither pointer is null.
    pub unsafe fn from_raw(input: *const u8, input_left: usize, output: *mut u8, output_left: usize) -> Streams<'a> {
        Streams { input, input_left, output, output_left, borrows: PhantomData }
    }

    pub fn input_left(&self) -> usize {
        self.input_left
    }

    pub fn output_left(&self) -> usize {
        self.output_left
    }

    /// Takes up to `most` bytes of input.
    pub(super) fn read(&mut self, most: usize) -> &[u8] {
        let count = most.min(self.input_left);
        let start = self.input;
        (self.input, self.input_left) = (start.wrapping_add(count), self.input_left - count);
        // SAFETY: these bytes are within the input, and the borrow of `self` keeps `write` off them.
        unsafe { core::slice::from_raw_parts(start, count) }
    }

    /// Writes as much as there is room for, and returns the count.
    pub(super) fn write(&mut self, bytes: &[u8]) -> usize {
        let count = bytes.len().min(self.output_left);
        // SAFETY: that many bytes of the output are left.
        unsafe { self.output.copy_from(bytes.as_ptr(), count) };
        (self.output, self.output_left) = (self.output.wrapping_add(count), self.output_left - count);
        count
    }
}

/// The longest block: one of 16,383 matches at 31 bits each, or a stored one, with room to spare.
const PENDING_SIZE: usize = 0x1_0400;

/// The encoded bytes that have not been handed out yet, and the bits after them. A value of all zeros is empty.
pub(super) struct Pending {
    bytes: [u8; PENDING_SIZE],
    start: usize,
    end: usize,
    bits: u64,
    /// Less than 32.
    bit_count: u32,
}

impl Pending {
    pub fn clear(&mut self) {
        (self.start, self.end, self.bits, self.bit_count) = (0, 0, 0, 0);
    }

    pub fn is_empty(&self) -> bool {
        self.start == self.end
    }

    pub fn bit_count(&self) -> usize {
        self.bit_count as usize
    }

    /// `count` is at most 32.
    #[inline]
    pub fn put_bits(&mut self, value: u32, count: u32) {
        self.bits |= u64::from(value) << self.bit_count;
        self.bit_count += count;
        if self.bit_count >= 32 {
            self.put_bytes(&(self.bits as u32).to_le_bytes());
            self.bits >>= 32;
            self.bit_count -= 32;
        }
    }

    /// Appends whole bytes, ahead of any bits that are still held.
    #[inline]
    pub fn put_bytes(&mut self, bytes: &[u8]) {
        self.bytes[self.end..][..bytes.len()].copy_from_slice(bytes);
        self.end += bytes.len();
    }

    fn release_whole_bytes(&mut self) {
        while self.bit_count >= 8 {
            self.put_bytes(&[self.bits as u8]);
            self.bits >>= 8;
            self.bit_count -= 8;
        }
    }

    pub fn pad_to_byte(&mut self) {
        self.bit_count = self.bit_count.next_multiple_of(8);
        self.release_whole_bytes();
    }

    pub fn drain(&mut self, streams: &mut Streams) {
        self.release_whole_bytes();
        self.start += streams.write(&self.bytes[self.start..self.end]);
        if self.is_empty() {
            (self.start, self.end) = (0, 0);
        }
    }
}
