//! Gives every type a number, and every table, static field and image object its place.
//!
//! It runs before code generation, so that code can name all of them by constants. A place is an offset
//! from the base that `rimage_abi::image` describes.

mod dispatch;
mod heap;
mod specials;
mod subtypes;
mod types;
mod uses;

use rimage_abi::image::{BASED_DATA, CARD_SHIFT, Header};
use rimage_analysis::Program;
use rimage_snapshot::Snapshot;
use rimage_target::Target;
use rimage_universe::Universe;

pub use dispatch::Dispatch;
pub use heap::Heap;
pub use specials::Specials;
pub use subtypes::{Subtypes, TypeTest};
pub use types::Types;
use uses::Uses;

/// Room for the executable's own headers: a page of the largest size in memory, which is a kilobyte in the file.
const HEADERS_SIZE: u32 = (64 << 10) + 1024;
/// Nothing is mapped below the card table, so that an access through null faults.
const CARDS: u32 = 8 << 20;
/// Code adds places to registers as signed 32-bit displacements.
const DATA_LIMIT: u32 = 1 << 30;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "the objects made at build time take more than 1 GiB\n  fix: initialize the class that holds them at run time"
    )]
    TooLarge,
    #[error("internal error: the image heap holds an instance of {0}, which the analysis did not find")]
    NotInstantiated(String),
}

/// Constant words and their place.
#[derive(Default)]
pub struct Table {
    pub place: u32,
    pub words: Vec<u32>,
}

/// Hands out places in ascending order.
struct Places {
    next: u64,
}

impl Places {
    /// A result is meaningless once the total has passed [`DATA_LIMIT`], which fails the layout.
    fn take(&mut self, size: u64, alignment: u32) -> u32 {
        let place = self.next.next_multiple_of(alignment.into());
        self.next = place + size;
        place.min(DATA_LIMIT.into()) as u32
    }

    fn table(&mut self, words: Vec<u32>) -> Table {
        Table { place: self.take(words.len() as u64 * 4, 8), words }
    }
}

/// The places that the target alone decides.
pub struct Origins {
    /// The card of place zero.
    pub cards: u32,
    /// Where the executable begins.
    pub image: u32,
    pub data: u32,
}

impl Origins {
    /// With based references only `data` has a meaning.
    pub fn of(target: &Target) -> Origins {
        if target.references.is_based() {
            return Origins { cards: 0, image: 0, data: BASED_DATA };
        }
        let image = CARDS + (1 << (32 + target.references.shift() - CARD_SHIFT));
        Origins { cards: CARDS, image, data: image + HEADERS_SIZE }
    }
}

pub struct Layout {
    /// The image's data, which begins with its header.
    pub data: std::ops::Range<u32>,
    /// The card of place zero.
    pub cards: u32,
    pub reference_shift: u32,
    pub specials: Specials,
    pub types: Types,
    pub subtypes: Subtypes,
    pub dispatch: Dispatch,
    pub heap: Heap,
}

impl Layout {
    pub fn new(universe: &Universe, snapshot: &Snapshot, program: &Program, target: &Target) -> Result<Layout, Error> {
        let Origins { cards, data, .. } = Origins::of(target);
        let mut places = Places { next: data.into() };
        let header = places.take(size_of::<Header>() as u64, 8);

        let uses = Uses::of(program);
        let specials = Specials::new(universe);
        let types = Types::new(universe, &program.world, &specials, &mut places);
        let subtypes = Subtypes::new(universe, &types, &uses, &mut places);
        let dispatch = Dispatch::new(&program.world, &types, &uses, &mut places);
        let heap = Heap::new(universe, snapshot, &program.world, &types, &uses, &mut places)?;
        if places.next > DATA_LIMIT.into() {
            return Err(Error::TooLarge);
        }
        Ok(Layout {
            data: header..places.next as u32,
            cards,
            reference_shift: target.references.shift(),
            specials,
            types,
            subtypes,
            dispatch,
            heap,
        })
    }
}
