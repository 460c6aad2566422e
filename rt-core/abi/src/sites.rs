//! What is known of each call in compiled code: its roots, its handler and its place in the source.
//!
//! The tables begin with the end offset of each [`Part`] as a `u32`. Other numbers are [`crate::varint`]s, and
//! records name each other by their offset within a part.

use crate::varint::Reader;

#[derive(Clone, Copy)]
pub enum Part {
    /// For each run of [`RUN_LENGTH`] sites, two `u32`s: the first one's code offset, and the run's place in `Sites`.
    Index,
    /// `distance << 1 | changes scope`, the signed change, `line << 2 | has roots << 1 | has handler`, the roots, and
    /// the handler's signed distance and frame size. A run starts at scope zero. Lines count from the method's first.
    Sites,
    /// The distance of the lowest slot below the frame pointer, in slots; then a bitmap, seven slots a byte.
    Roots,
    /// A method; the distance back to the scope that it is inlined in, or zero; and if so the line of that call.
    /// Offset zero stands for no scope.
    Scopes,
    /// A class, a name and the first line.
    Methods,
    /// The package with its final dot, the rest of the name, the file and the module.
    Classes,
    /// A length and UTF-8. Offsets below [`FIRST_TEXT`] are special.
    Texts,
}

pub const PARTS: usize = Part::Texts as usize + 1;
pub const RUN_LENGTH: usize = 16;
pub const NO_TEXT: u32 = 0;
/// As a file: the one named after the outermost class.
pub const USUAL_FILE: u32 = 1;
pub const FIRST_TEXT: u32 = 2;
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
    roots: Option<u32>,
    pub handler: Option<Handler>,
    pub position: Option<Position>,
}

/// A name in two pieces.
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
            let (mut reader, mut offset) = (self.read(Part::Sites, (run >> 32) as u32), run as u32);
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

    /// The call that returns to this code offset, if the tables have anything to say of it.
    pub fn site(&self, return_offset: u32) -> Option<Site> {
        let (index, _) = self.parts[Part::Index as usize].as_chunks::<8>();
        let runs_before = index.partition_point(|run| u64::from_le_bytes(*run) as u32 <= return_offset);
        let run = u64::from_le_bytes(*index.get(runs_before.checked_sub(1)?)?);
        let mut reader = self.read(Part::Sites, (run >> 32) as u32);
        let (mut offset, mut scope) = (run as u32, 0u32);
        for _ in 0..RUN_LENGTH {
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
                return Some(Site { roots, handler, position });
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

    #[inline(never)]
    fn text(&self, offset: u32) -> &'a [u8] {
        let mut reader = self.read(Part::Texts, offset);
        let length = reader.unsigned() as usize;
        reader.0.get(..length).unwrap_or_default()
    }
}
