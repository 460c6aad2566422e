//! The tables of call sites in compiled code. For each site they give its GC roots, its exception handler, its source
//! position and, for a null check, its message.
//!
//! The tables begin with the end offset of each [`Part`] as a `u32`. Other numbers are [`crate::varint`]s, and
//! records name each other by their offset within a part.

use core::slice;

use crate::varint::Reader;

#[derive(Clone, Copy)]
pub enum Part {
    /// Sites are stored in runs of [`RUN_LENGTH`]. For each run, the index has two `u32`s: the code offset of its first
    /// site, and the run's offset in `Sites`.
    Index,
    /// A run starts with the size in bytes of its messages. The messages are a bitmap of the sites that have one, and
    /// two phrases for each such site: the action, and the subject or [`NO_TEXT`].
    ///
    /// Then each site has `distance << 1 | changes scope`, the signed change of scope if there is one,
    /// `line << 2 | has roots << 1 | has handler`, the offset of its roots if it has any, and the signed distance and
    /// frame size of its handler if it has one. The distance counts from the previous site. A run starts at scope zero,
    /// and lines count from the method's first line.
    Sites,
    /// A stack map. It has the distance of its lowest slot below the frame pointer, counted in slots, and then a bitmap
    /// with seven slots in each byte.
    Roots,
    /// A scope is a method or an inlined copy of one. It has the method, the distance back to the scope that it is
    /// inlined in or zero, and if it is inlined the line of that call. Offset zero stands for no scope.
    Scopes,
    /// A class, a name and the first line; and the descriptor, in an image that can ask for it.
    Methods,
    /// The package with its final dot, the rest of the name, the file and the module.
    Classes,
    /// A phrase is a text with [`HOLE`]s, followed by a phrase to fill each. An odd number names the phrase at half
    /// that offset, and an even number names the plain text at half that offset.
    Phrases,
    /// A length and UTF-8. Offsets below [`FIRST_TEXT`] are special.
    Texts,
}

pub const PARTS: usize = Part::Texts as usize + 1;
pub const RUN_LENGTH: usize = 16;
pub const NO_TEXT: u32 = 0;
/// As a class's file, this means the file that is named after the outermost class.
pub const USUAL_FILE: u32 = 1;
pub const FIRST_TEXT: u32 = 2;
pub const HOLE: u8 = 0;
/// The line of a native method's frames.
pub const NATIVE_LINE: u32 = 1 << 16;
pub const SLOT_SIZE: u32 = 4;

/// The stem of the file that [`USUAL_FILE`] stands for.
pub fn outermost_class(simple_name: &[u8]) -> &[u8] {
    simple_name.split(|&byte| byte == b'$').next().unwrap_or(simple_name)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler {
    /// A code offset.
    pub landing: u32,
    /// From the stack pointer up to the frame pointer.
    pub frame_size: u32,
}

/// A line of a method, perhaps an inlined one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub scope: u32,
    line: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Site {
    /// The offset of the site's run, and the site's index in that run.
    run: u32,
    index: u8,
    roots: Option<u32>,
    pub handler: Option<Handler>,
    pub position: Option<Position>,
}

/// A name in two parts, which are to be concatenated.
pub type Text<'a> = [&'a [u8]; 2];

/// What a stack trace shows of a [`Position`].
pub struct Source<'a> {
    pub class: Text<'a>,
    pub method: Text<'a>,
    pub file: Option<Text<'a>>,
    pub module: Option<Text<'a>>,
    /// Zero if unknown.
    pub line: u32,
}

#[derive(Clone, Copy)]
pub struct Tables<'a> {
    parts: [&'a [u8]; PARTS],
}

impl<'a> Tables<'a> {
    /// The size of the tables that begin with these words.
    pub fn size(ends: &[u32; PARTS]) -> usize {
        ends[PARTS - 1] as usize
    }

    pub fn new(bytes: &'a [u8]) -> Tables<'a> {
        let mut parts = [&bytes[..0]; PARTS];
        let mut start = PARTS * 4;
        for (part, end) in parts.iter_mut().zip(bytes.as_chunks().0) {
            let end = u32::from_le_bytes(*end) as usize;
            *part = bytes.get(start..end).unwrap_or_default();
            start = end;
        }
        Tables { parts }
    }

    /// The address after the last byte.
    pub fn end(&self) -> usize {
        self.parts[PARTS - 1].as_ptr_range().end as usize
    }

    /// The code offset of every site, in ascending order.
    pub fn offsets(&self) -> impl Iterator<Item = u32> {
        self.parts[Part::Index as usize].as_chunks::<8>().0.iter().flat_map(|run| {
            let run = u64::from_le_bytes(*run);
            let (mut reader, mut offset) = (self.run((run >> 32) as u32)[1], run as u32);
            (0..RUN_LENGTH).map_while(move |_| {
                let step = (!reader.0.is_empty()).then(|| reader.unsigned())?;
                let _change = (step & 1 != 0).then(|| reader.signed());
                let details = reader.unsigned();
                (0..(details >> 1 & 1) + (details & 1) * 2).for_each(|_| _ = reader.unsigned());
                offset = offset.wrapping_add(step >> 1);
                Some(offset)
            })
        })
    }

    fn read(&self, part: Part, offset: u32) -> Reader<'a> {
        Reader(self.parts[part as usize].get(offset as usize..).unwrap_or_default())
    }

    /// The messages of a run, and its sites.
    #[inline]
    fn run(&self, offset: u32) -> [Reader<'a>; 2] {
        let mut reader = self.read(Part::Sites, offset);
        let size = reader.unsigned() as usize;
        <[_; 2]>::from(reader.0.split_at_checked(size).unwrap_or_default()).map(Reader)
    }

    /// The call that returns to this code offset, if the tables have anything to say of it.
    pub fn site(&self, return_offset: u32) -> Option<Site> {
        let (index, _) = self.parts[Part::Index as usize].as_chunks::<8>();
        let runs_before = index.partition_point(|run| u64::from_le_bytes(*run) as u32 <= return_offset);
        let run = u64::from_le_bytes(*index.get(runs_before.checked_sub(1)?)?);
        let (mut offset, run, mut scope) = (run as u32, (run >> 32) as u32, 0u32);
        let [_, mut reader] = self.run(run);
        for index in 0..RUN_LENGTH as u8 {
            let step = reader.unsigned();
            offset += step >> 1;
            if step & 1 != 0 {
                scope = scope.wrapping_add_signed(reader.signed());
            }
            let details = reader.unsigned();
            let roots = (details & 2 != 0).then(|| reader.unsigned());
            let handler = (details & 1 != 0).then(|| Handler {
                landing: offset.wrapping_add_signed(reader.signed()),
                frame_size: reader.unsigned(),
            });
            if offset == return_offset {
                let position = (scope != 0).then_some(Position { scope, line: details >> 2 });
                return Some(Site { run, index, roots, handler, position });
            }
        }
        None
    }

    /// Gives `visit` each live reference's distance below the frame pointer, in bytes.
    #[inline]
    pub fn roots(&self, site: &Site, mut visit: impl FnMut(u32)) {
        let Some(roots) = site.roots else { return };
        let mut reader = self.read(Part::Roots, roots);
        let mut distance = reader.unsigned();
        loop {
            let byte = reader.byte();
            let mut bits = byte & 0x7f;
            while bits != 0 {
                visit((distance - bits.trailing_zeros()) * SLOT_SIZE);
                bits &= bits - 1;
            }
            if byte < 0x80 {
                return;
            }
            distance -= 7;
        }
    }

    /// The call that a scope was inlined at.
    pub fn caller(&self, scope: u32) -> Option<Position> {
        let mut reader = self.read(Part::Scopes, scope);
        let (_method, distance) = (reader.unsigned(), reader.unsigned());
        (distance != 0).then(|| Position { scope: scope - distance, line: reader.unsigned() })
    }

    pub fn source(&self, position: Position) -> Source<'a> {
        let mut method = self.read(Part::Methods, self.read(Part::Scopes, position.scope).unsigned());
        let mut class = self.read(Part::Classes, method.unsigned());
        let [package, simple_name, file, module] = core::array::from_fn(|_| class.unsigned());
        let whole = |text| [self.text(text), &[]];
        Source {
            class: [self.text(package), self.text(simple_name)],
            method: whole(method.unsigned()),
            file: match file {
                NO_TEXT => None,
                USUAL_FILE => Some([outermost_class(self.text(simple_name)), b".java"]),
                _ => Some(whole(file)),
            },
            module: (module != NO_TEXT).then(|| whole(module)),
            line: method.unsigned() + position.line,
        }
    }

    /// Returns the descriptor of a position's method. Only an image that can ask for descriptors has them.
    pub fn descriptor(&self, position: Position) -> &'a [u8] {
        let mut method = self.read(Part::Methods, self.read(Part::Scopes, position.scope).unsigned());
        self.text((0..4).fold(0, |_, _| method.unsigned()))
    }

    /// Passes `put` the parts of a null check's message, if the site has one.
    pub fn null_message(&self, site: &Site, put: &mut dyn FnMut(&[u8])) {
        let [mut reader, _] = self.run(site.run);
        let bitmap = reader.unsigned();
        let (mut action, mut subject) = (NO_TEXT, NO_TEXT);
        for index in 0..=site.index {
            (action, subject) =
                if bitmap >> index & 1 == 0 { (NO_TEXT, NO_TEXT) } else { (reader.unsigned(), reader.unsigned()) };
        }
        self.spell(action, put);
        if subject != NO_TEXT {
            let mut is_call = false;
            self.spell(subject, &mut |text| is_call = text.ends_with(b")"));
            put(if is_call { b" because the return value of \"" } else { b" because \"" });
            self.spell(subject, put);
            put(b"\" is null");
        }
    }

    #[inline(never)]
    fn spell(&self, phrase: u32, put: &mut dyn FnMut(&[u8])) {
        let is_filled = phrase & 1 != 0;
        let mut record = self.read(Part::Phrases, phrase >> 1);
        for byte in self.text(if is_filled { record.unsigned() } else { phrase >> 1 }) {
            if is_filled && *byte == HOLE { self.spell(record.unsigned(), put) } else { put(slice::from_ref(byte)) }
        }
    }

    #[inline(never)]
    fn text(&self, offset: u32) -> &'a [u8] {
        let mut reader = self.read(Part::Texts, offset);
        let length = reader.unsigned() as usize;
        reader.0.get(..length).unwrap_or_default()
    }
}
