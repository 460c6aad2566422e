//! Gives every type a number, and every table, static field and image object a heap offset.
//!
//! Layout runs before code generation, so that code can refer to all of these by constants. A heap offset counts from
//! the base that `rimage_abi::image` describes.

mod dispatch;
mod heap;
mod mirrors;
mod mortality;
mod specials;
mod subtypes;
mod types;
mod usage;
mod uses;

use rimage_abi::image::{CARD_SHIFT, Header, LARGEST_PAGE};
use rimage_abi::object::{array_base, array_size};
use rimage_abi::open;
use rimage_analysis::Program;
use rimage_snapshot::Snapshot;
use rimage_target::Target;
use rimage_universe::Universe;

pub use dispatch::Dispatch;
pub use heap::Heap;
pub use mirrors::{Mirrors, Slot};
pub use specials::Specials;
pub use subtypes::{Subtypes, TypeTest};
pub use types::Types;
pub use usage::{Row, Usage};
use uses::Uses;

/// The space for the executable's own headers. It is one page of the largest size in memory, and a kilobyte in the
/// file.
const HEADERS_SIZE: u32 = LARGEST_PAGE + 1024;
/// The address of the card table. Nothing is mapped below it, so that an access through null faults.
const CARDS: u32 = 8 << 20;
/// The largest heap offset of the image's data, since code uses offsets as signed 32-bit displacements.
const DATA_LIMIT: u32 = 1 << 30;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "the objects made at build time take more than 1 GiB\n  fix: initialize the class that holds them at run time"
    )]
    TooLarge,
    #[error(
        "the tests among the image's {0} types take more than 16 MiB\n  fix: preserve fewer classes, or build with --reflection=exact"
    )]
    TooManyTypes(usize),
    #[error("internal error: the image heap holds an instance of {0}, which the analysis did not find")]
    NotInstantiated(String),
}

/// A table of constant words, and its heap offset.
#[derive(Default)]
pub struct Table {
    pub offset: u32,
    pub words: Vec<u32>,
}

/// Hands out heap offsets in ascending order.
struct Allocator {
    next: u64,
}

impl Allocator {
    /// Reserves `size` bytes, and returns their offset. Once the total has passed [`DATA_LIMIT`] the result is
    /// meaningless, but the layout then fails.
    fn take(&mut self, size: u64, alignment: u32) -> u32 {
        let offset = self.next.next_multiple_of(alignment.into());
        self.next = offset + size;
        offset.min(DATA_LIMIT.into()) as u32
    }

    fn table(&mut self, words: Vec<u32>) -> Table {
        Table { offset: self.take(words.len() as u64 * 4, 8), words }
    }
}

/// Where the parts of the address space begin. With based references, only the last two fields have a meaning.
#[derive(Clone, Copy)]
pub struct Origins {
    /// The address of the card for heap offset zero.
    pub cards: u32,
    /// Where the executable begins.
    pub image: u32,
    /// Where the arrays of zeros begin. They end where the executable or its data begins.
    pub blanks: u32,
    pub data: u32,
}

impl Origins {
    fn new(target: &Target, blank_size: u64) -> Origins {
        let room = blank_size.next_multiple_of(LARGEST_PAGE.into()).min(DATA_LIMIT.into()) as u32;
        if target.references.is_based() {
            return Origins { cards: 0, image: 0, blanks: LARGEST_PAGE, data: LARGEST_PAGE + room };
        }
        let blanks = CARDS + (1 << (32 + target.references.shift() - CARD_SHIFT));
        Origins { cards: CARDS, image: blanks + room, blanks, data: blanks + room + HEADERS_SIZE }
    }
}

pub struct Layout {
    /// The range of the image's data, which begins with its header.
    pub data: std::ops::Range<u32>,
    pub origins: Origins,
    pub reference_shift: u32,
    /// The heap offset of the shapes at run time.
    pub shapes: u32,
    /// In an open image, the number that stands for every higher one in the tables of dispatch and of type tests.
    pub last_own_type: Option<u32>,
    pub specials: Specials,
    pub mirrors: Mirrors,
    pub types: Types,
    pub subtypes: Subtypes,
    pub dispatch: Dispatch,
    pub heap: Heap,
}

impl Layout {
    pub fn new(universe: &Universe, snapshot: &Snapshot, program: &Program, target: &Target) -> Result<Layout, Error> {
        let uses = Uses::of(program);
        let contents = heap::Contents::new(universe, snapshot, &program.world, &uses)?;
        let tables_size = program.world.open.as_ref().map_or(0, |_| array_size(open::TABLES_SIZE / 8, 3));
        let origins = Origins::new(target, tables_size + contents.blank_size(universe, snapshot));
        let [mut blank_allocator, mut allocator] =
            [origins.blanks, origins.data].map(|start| Allocator { next: start.into() });
        let header = allocator.take(size_of::<Header>() as u64, 8);
        let own_shapes = allocator.take(if tables_size == 0 { 0 } else { program.world.mirrors.len() as u64 * 8 }, 8);
        let tables = blank_allocator.take(tables_size, 8);
        let specials = Specials::new(universe);
        let mirrors = Mirrors::new(universe, snapshot, &program.world, &mut allocator);
        let mut types = Types::new(universe, &program.world, &specials, &mirrors, &mut allocator);
        let subtypes = Subtypes::new(universe, &program.world, &types, &uses, &mut allocator)?;
        let dispatch = Dispatch::new(&program.world, &types, &uses, &mut allocator);
        let (mut shapes, mut blanks) = (types.shapes.offset, Vec::new());
        if let Some(longs) = universe.loaded("[J").and_then(|class| types.number(class)).filter(|_| tables_size != 0) {
            // The runtime copies the image's own shapes to the tables, which it takes for an array.
            (shapes, types.shapes.offset) = (tables + array_base(8), own_shapes);
            blanks = vec![tables, longs, open::TABLES_SIZE / 8];
        }
        let allocators = [&mut blank_allocator, &mut allocator];
        let heap = Heap::new(universe, snapshot, contents, &types, mirrors.size, blanks, allocators);
        if allocator.next > DATA_LIMIT.into() {
            return Err(Error::TooLarge);
        }
        Ok(Layout {
            data: header..allocator.next as u32,
            origins,
            reference_shift: target.references.shift(),
            shapes,
            last_own_type: program.world.open.as_ref().and_then(|open| types.number(open.defined)),
            specials,
            mirrors,
            types,
            subtypes,
            dispatch,
            heap,
        })
    }
}
