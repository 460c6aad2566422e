//! Writes the heap in the HPROF format, with the world stopped. It needs no room in the heap.
//!
//! An object's identifier is its reference as a slot holds it, and a class's is its mirror's. The compiler has
//! prepared the records of the classes: see `rimage_abi::monitoring`.

mod defined;

use core::ops::Range;
use core::slice;

use rimage_abi::image::Header;
use rimage_abi::monitoring::{DumpedType, HEAP_HEADER_WORDS, HEAP_PART, NO_TRACE, SEGMENT};
use rimage_abi::object::array_base;

use crate::heap::{IS_OPEN, Pass, Types};
use crate::memory::{Memory, Ref};
use crate::runtime::{Runtime, runtime};
use crate::threads::{Locked, Threads};

const END: u8 = 0x2c;
const ROOT_UNKNOWN: u8 = 0xff;
const ROOT_JAVA_FRAME: u8 = 0x03;
const ROOT_THREAD: u8 = 0x08;
const INSTANCE: u8 = 0x21;
const OBJECT_ARRAY: u8 = 0x22;
const PRIMITIVE_ARRAY: u8 = 0x23;
const UNKNOWN_FRAME: u32 = u32::MAX;
/// A segment ends after the object that takes it past this size.
const SEGMENT_SIZE: usize = 1 << 20;
/// A record's length has 32 bits, so a larger array is cut short, as HotSpot does.
const LARGEST_ARRAY: usize = u32::MAX as usize - 2 * SEGMENT_SIZE;

/// Writes some of the bytes, and returns how many, or a negative `errno`.
pub type Write<'a> = &'a mut dyn FnMut(&[u8]) -> isize;

/// Counts the bytes, and writes them unless it is only measuring.
struct Output<'a> {
    buffer: &'a mut [u8],
    used: usize,
    write: Option<Write<'a>>,
    total: usize,
    error: isize,
}

impl Output<'_> {
    fn measure(emit: impl FnOnce(&mut Output)) -> usize {
        let mut counter = Output { buffer: &mut [], used: 0, write: None, total: 0, error: 0 };
        emit(&mut counter);
        counter.total
    }

    fn flush(&mut self) {
        let mut rest = &self.buffer[..core::mem::take(&mut self.used)];
        while let Some(write) = self.write.as_mut().filter(|_| !rest.is_empty() && self.error == 0) {
            match write(rest) {
                error @ ..0 => self.error = error,
                count => rest = &rest[count as usize..],
            }
        }
    }

    /// Writes the lowest `size` bytes of a value, in big-endian order.
    #[inline]
    fn number(&mut self, value: u64, size: usize) {
        self.total += size;
        if self.write.is_some() {
            if self.used + 8 > self.buffer.len() {
                self.flush();
            }
            self.buffer[self.used..][..8].copy_from_slice(&(value << (64 - 8 * size)).to_be_bytes());
            self.used += size;
        }
    }

    fn bytes(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.number(byte.into(), 1));
    }

    fn tagged(&mut self, tag: u8, words: &[u32]) {
        self.number(tag.into(), 1);
        words.iter().for_each(|&word| self.number(word.into(), 4));
    }

    /// Writes `count` values from the heap, each of `size` bytes.
    fn values(&mut self, memory: Memory, first: Ref, size: usize, count: usize) {
        if self.write.is_none() {
            self.total += size * count;
            return;
        }
        for offset in (first..first + size * count).step_by(size) {
            let value = match size {
                1 => memory.read::<u8>(offset).into(),
                2 => memory.read::<u16>(offset).into(),
                4 => memory.read::<u32>(offset).into(),
                _ => memory.read::<u64>(offset),
            };
            self.number(value, size);
        }
    }

    /// Writes a heap dump segment. Its length comes first, so `emit` runs twice, and must write the same both times.
    fn segment(&mut self, emit: &dyn Fn(&mut Output)) {
        let length = Output::measure(emit);
        if length != 0 {
            self.tagged(SEGMENT, &[0, length as u32]);
            emit(self);
        }
    }
}

struct Dump<'a> {
    runtime: &'a Runtime,
    memory: Memory,
    header: &'a Header,
    /// The tables' part for heap dumps.
    tables: *const u32,
    mirror_size: usize,
}

/// Collects the whole heap, and writes what is left. Returns the number of bytes, or a negative `errno`.
///
/// # Safety
/// The caller is a transition, in an image that has the tables for heap dumps.
pub unsafe fn write<'a>(buffer: &'a mut [u8], epoch_millis: u64, write: Write<'a>) -> isize {
    // SAFETY: the caller's contract.
    let (runtime, tables) = unsafe { (runtime(), super::part(runtime(), HEAP_PART)) };
    let mut world = Locked::new(runtime, Some(runtime.current()));
    world.with_heap(runtime.current(), |heap, roots| heap.collect(roots));
    let (memory, (header, collected)) = (runtime.memory, world.heap.contents());
    let first = header.objects_start as Ref;
    let dump = Dump { runtime, memory, header, tables, mirror_size: memory.size(first, memory.shape_of(first)) };

    let mut out = Output { buffer, used: 0, write: Some(write), total: 0, error: 0 };
    out.bytes(b"JAVA PROFILE 1.0.2\0");
    out.number(4, 4);
    out.number(epoch_millis, 8);
    dump.defined_names(&mut out);
    dump.classes(&mut out);
    dump.defined_classes(&mut out);
    out.segment(&|out| dump.roots(out, &world.threads));
    dump.space(&mut out, first..header.image_heap_end as Ref);
    out.segment(&|out| {
        let blanks =
            (0..header.blank_count as usize).map(|index| memory.read::<u32>(header.blanks as Ref + index * 12));
        blanks.for_each(|array| dump.object(out, array as Ref));
    });
    dump.space(&mut out, collected);
    out.tagged(END, &[0, 0]);
    out.flush();
    if out.error == 0 { out.total as isize } else { out.error }
}

impl Dump<'_> {
    /// Reads a value from the tables. `T` must consist of `u32` words.
    fn table<T: Copy>(&self, index: usize) -> T {
        // SAFETY: every index comes from the tables' own layout.
        unsafe { self.tables.add(index).cast::<T>().read() }
    }

    fn dumped_type(&self, number: usize) -> DumpedType {
        self.table(HEAP_HEADER_WORDS + 2 * number)
    }

    fn types(&self) -> Types<'_> {
        Types { memory: self.memory, header: self.header }
    }

    fn mirror(&self, number: u32) -> Ref {
        self.header.objects_start as Ref + number as usize * self.mirror_size
    }

    fn objects(&self, space: Range<Ref>) -> impl Iterator<Item = Ref> + use<> {
        let (memory, end) = (self.memory, space.end);
        let next =
            move |&object: &Ref| Some(object + memory.size(object, memory.shape_of(object))).filter(|&it| it < end);
        core::iter::successors(Some(space.start).filter(|&start| start < end), next)
    }

    fn classes(&self, out: &mut Output) {
        let [start, length, patches] = self.table::<[u32; 3]>(0).map(|word| word as usize);
        // SAFETY: the tables hold that many bytes there.
        let records = unsafe { slice::from_raw_parts(self.tables.add(start).cast::<u8>(), length) };
        let (first_patch, mut done) = (HEAP_HEADER_WORDS + 2 * self.header.type_count as usize, 0);
        for index in 0..patches {
            let [position, offset, size] = self.table::<[u32; 3]>(first_patch + 3 * index).map(|word| word as usize);
            out.bytes(&records[done..position]);
            out.values(self.memory, offset, size, 1);
            done = position + size;
        }
        out.bytes(&records[done..]);
    }

    fn roots(&self, out: &mut Output, threads: &Threads) {
        let (runtime, memory) = (self.runtime, self.memory);
        let mut root = |tag, object: Ref, rest: &[u32]| {
            if object != 0 {
                out.tagged(tag, &[memory.encode(object)]);
                rest.iter().for_each(|&word| out.number(word.into(), 4));
            }
            object
        };
        for (serial, thread) in (1..).zip(threads.iter()) {
            // The only thread of a program is not bound to its object.
            let is_bound = root(ROOT_THREAD, thread.pinned.carrier.get(), &[serial, NO_TRACE]) != 0;
            let frame = [serial, UNKNOWN_FRAME];
            let (tag, rest) = if is_bound { (ROOT_JAVA_FRAME, &frame[..]) } else { (ROOT_UNKNOWN, &[][..]) };
            root(tag, thread.pinned.current.get(), rest);
            for segment in thread.segments() {
                // SAFETY: the world is stopped.
                unsafe { runtime.code.update_roots(segment, &mut |object| root(tag, object, rest)) };
            }
        }
        let mut unknown = |object| root(ROOT_UNKNOWN, object, &[]);
        // SAFETY: as above.
        unsafe { runtime.stacks.lock(runtime.platform).update_roots(runtime, Pass::Verify, &mut unknown) };

        // The image's objects never die. A class's record does not show its mirror's fields.
        let mirrors_end = self.mirror(self.header.type_count);
        for mirror in self.objects(self.mirror(0)..mirrors_end) {
            let held = memory.slots(mirror, memory.shape_of(mirror)).map(|slot| memory.load(slot));
            held.filter(|&object| object >= self.header.objects_end as Ref).for_each(|object| _ = unknown(object));
        }
        self.objects(mirrors_end..self.header.objects_end as Ref).for_each(|object| _ = unknown(object));
    }

    fn space(&self, out: &mut Output, mut space: Range<Ref>) {
        while !space.is_empty() && out.error == 0 {
            let end = self.objects(space.clone()).find(|&object| object - space.start >= SEGMENT_SIZE / 4);
            let chunk = space.start..end.unwrap_or(space.end);
            out.segment(&|out| self.objects(chunk.clone()).for_each(|object| self.object(out, object)));
            space.start = chunk.end;
        }
    }

    fn object(&self, out: &mut Output, object: Ref) {
        let memory = self.memory;
        if (self.mirror(0)..self.mirror(self.header.type_count)).contains(&object)
            && self.dumped_type((object - self.mirror(0)) / self.mirror_size).fields != 0
            || self.as_defined(object).is_some()
        {
            return;
        }
        let types = self.types();
        let (number, shape) = (types.base(memory.read(object)), memory.shape_of(object));
        let defined = IS_OPEN.then(|| self.as_defined(types.mirror_of(object))).flatten();
        let DumpedType { fields, detail } = self.dumped_type(number as usize);
        let (id, class) = (memory.encode(object), memory.encode(defined.map_or(self.mirror(number), |it| it.mirror)));
        if !shape.is_array() {
            let added: usize = self.defined_fields(defined).map(|field| field.size()).sum();
            out.tagged(INSTANCE, &[id, NO_TRACE, class, detail + added as u32]);
            self.defined_fields(defined).for_each(|field| out.values(memory, object + field.offset, field.size(), 1));
            let fields = (fields as usize..).map(|index| self.table::<u32>(index) as usize).take_while(|&it| it != 0);
            return fields.for_each(|field| out.values(memory, object + (field >> 4), field & 15, 1));
        }
        let size = 1 << shape.element_shift();
        let length = (memory.length(object, shape) as usize).min(LARGEST_ARRAY / size);
        if shape.has_references() {
            out.tagged(OBJECT_ARRAY, &[id, NO_TRACE, length as u32, class]);
        } else {
            out.tagged(PRIMITIVE_ARRAY, &[id, NO_TRACE, length as u32]);
            out.number(detail.into(), 1);
        }
        out.values(memory, object + array_base(size as u32) as usize, size, length);
    }
}
