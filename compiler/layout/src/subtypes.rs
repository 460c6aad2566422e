//! Subtype tests on type numbers.
//!
//! The subtypes of most types form a range of type numbers. Any other set of subtypes is stored in a row that has a
//! byte for every type: the set's members get the set's mark, a number from 1 to 255. Disjoint sets can share a row.

use std::collections::BTreeSet;
use std::ops::Range;

use rimage_universe::{ClassId, Shape, Storage, Universe};
use rustc_hash::FxHashMap;

use crate::{Allocator, Error, Table, Types, Uses};

/// Tells whether an object, given by its type number, is an instance of some type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeTest {
    Never,
    Always,
    Range {
        first: u32,
        count: u32,
    },
    /// The test passes if the byte at `row` plus the type number equals `mark`.
    Marked {
        row: u32,
        mark: u8,
    },
}

pub struct Subtypes {
    tests: FxHashMap<ClassId, TypeTest>,
    pub rows_offset: u32,
    pub rows: Vec<u8>,
    /// The tests whose type is known only at run time. Each entry is a first type number and a count, and a type in
    /// that range passes.
    pub ranges: Table,
    /// The second part of each such test, for types outside its range: the row's distance from `rows_offset` times 256,
    /// plus the mark. The entry is zero if the range is exact.
    pub marks: Table,
    /// An array's type number plus this bias is the index of the test for its elements. The test for a type itself has
    /// the type's number as its index.
    pub element_bias: i32,
}

/// Finds the numbered subtypes of a type.
struct Finder<'a> {
    universe: &'a Universe,
    types: &'a Types,
    /// The type numbers of the subtypes of each interface type, keyed by the interface and the number of array
    /// dimensions.
    implementers: FxHashMap<(ClassId, u8), Vec<u32>>,
}

/// Returns the element type that remains when all array dimensions are removed, and the number of dimensions.
fn innermost(universe: &Universe, class: ClassId) -> (ClassId, u8) {
    let Shape::Array { component, .. } = universe[class].shape else { return (class, 0) };
    let (element, dimensions) = innermost(universe, component);
    (element, dimensions + 1)
}

impl<'a> Finder<'a> {
    fn new(universe: &'a Universe, types: &'a Types) -> Finder<'a> {
        let mut implementers: FxHashMap<(ClassId, u8), Vec<u32>> = FxHashMap::default();
        for (&class, number) in types.classes.iter().zip(0..) {
            let (element, dimensions) = innermost(universe, class);
            let of_arrays = [universe.known().cloneable, universe.known().serializable];
            let mut pending = vec![(element, dimensions)];
            pending.extend((0..dimensions).flat_map(|fewer| of_arrays.map(|interface| (interface, fewer))));
            while let Some(key @ (supertype, dimensions)) = pending.pop() {
                if universe[supertype].shape == Shape::Interface {
                    let numbers = implementers.entry(key).or_default();
                    if numbers.last() == Some(&number) {
                        continue;
                    }
                    numbers.push(number);
                }
                let parents = universe[supertype].interfaces.iter().chain(&universe[supertype].superclass);
                pending.extend(parents.map(|&parent| (parent, dimensions)));
            }
        }
        Finder { universe, types, implementers }
    }

    /// Returns the type numbers of the subtypes, in ascending order.
    fn subtypes(&self, class: ClassId) -> Vec<u32> {
        match innermost(self.universe, class) {
            key if self.universe[key.0].shape == Shape::Interface => {
                self.implementers.get(&key).cloned().unwrap_or_default()
            }
            _ => self.types.subtree(self.universe, class).collect(),
        }
    }
}

#[derive(Default)]
struct Rows {
    /// The number of types, without the invokers.
    width: usize,
    bytes: Vec<u8>,
    last_marks: Vec<u8>,
}

impl Rows {
    /// Stores a set in the first row that has room for it, and returns the row's offset and the set's mark.
    fn add(&mut self, members: &[u32]) -> (u32, u8) {
        let is_free = |row: &[u8]| members.iter().all(|&number| row[number as usize] == 0);
        let mut rows = self.bytes.chunks(self.width).zip(&self.last_marks);
        let row = rows.position(|(row, &mark)| mark < u8::MAX && is_free(row)).unwrap_or_else(|| {
            self.bytes.resize(self.bytes.len() + self.width, 0);
            self.last_marks.push(0);
            self.last_marks.len() - 1
        });
        self.last_marks[row] += 1;
        members.iter().for_each(|&number| self.bytes[row * self.width + number as usize] = self.last_marks[row]);
        ((row * self.width) as u32, self.last_marks[row])
    }
}

/// Returns the range that holds exactly the sorted `members`, if there is one. Types for which `counts` is false are
/// ignored.
fn as_range(members: &[u32], counts: impl Fn(u32) -> bool) -> Option<Range<u32>> {
    let counted = || members.iter().copied().filter(|&number| counts(number));
    let Some((first, last)) = counted().next().zip(counted().next_back()) else { return Some(0..0) };
    ((first..=last).filter(|&number| counts(number)).count() == counted().count()).then_some(first..last + 1)
}

fn longest_run(members: &[u32]) -> Range<u32> {
    let run = members.chunk_by(|a, b| a + 1 == *b).max_by_key(|run| run.len());
    run.map_or(0..0, |run| run[0]..run[0] + run.len() as u32)
}

impl Subtypes {
    pub(crate) fn new(
        universe: &Universe,
        world: &rimage_analysis::World,
        types: &Types,
        uses: &Uses,
        allocator: &mut Allocator,
    ) -> Result<Subtypes, Error> {
        let own: &[ClassId] = if uses.compares_mirrors { &types.classes } else { &[] };
        let arrays = if uses.checks_stores { types.arrays.clone() } else { 0..0 };
        let element_bias = own.len() as i32 - arrays.start as i32;
        let elements: Vec<Option<ClassId>> = arrays
            .map(|number| match universe[types.classes[number as usize]].shape {
                Shape::Array { component, element: Storage::Ref } => Some(component),
                _ => None,
            })
            .collect();
        let wanted: BTreeSet<ClassId> =
            own.iter().chain(elements.iter().flatten()).chain(&uses.tested_types).copied().collect();

        let finder = Finder::new(universe, types);
        let mut sets: Vec<_> = wanted.into_iter().map(|class| (class, finder.subtypes(class))).collect();
        // Large sets are the hardest to fit, so they are stored first.
        sets.sort_by_key(|(_, members)| std::cmp::Reverse(members.len()));

        let rows_offset = allocator.take(0, 1);
        let mut rows = Rows {
            width: if world.open.is_some() { types.classes.len() } else { types.arrays.end as usize },
            ..Rows::default()
        };
        let (mut tests, mut entries) = (FxHashMap::default(), FxHashMap::default());
        for (class, members) in sets {
            let of_instances = as_range(&members, |number| types.is_instantiated[number as usize]);
            let is_compared = uses.compares_mirrors && types.number(class).is_some();
            let exact = if is_compared { as_range(&members, |_| true) } else { of_instances.clone() };
            let (row, mark) = if exact.is_none() { rows.add(&members) } else { (0, 0) };
            entries.insert(class, (exact.unwrap_or_else(|| longest_run(&members)), row << 8 | u32::from(mark)));
            let test = match of_instances {
                _ if class == universe.known().object => TypeTest::Always,
                Some(range) if range.is_empty() => TypeTest::Never,
                Some(range) => TypeTest::Range { first: range.start, count: range.len() as u32 },
                None => TypeTest::Marked { row: rows_offset + row, mark },
            };
            tests.insert(class, test);
        }
        // A row's offset must fit beside its mark.
        if rows.bytes.len() >= 1 << 24 {
            return Err(Error::TooManyTypes(types.classes.len()));
        }
        allocator.take(rows.bytes.len() as u64, 1);

        let dynamic = own.iter().copied().map(Some).chain(elements);
        let dynamic: Vec<_> = dynamic.map(|class| class.map_or((0..0, 0), |class| entries[&class].clone())).collect();
        Ok(Subtypes {
            tests,
            rows_offset,
            rows: rows.bytes,
            ranges: allocator.table(dynamic.iter().flat_map(|(range, _)| [range.start, range.len() as u32]).collect()),
            marks: allocator.table(dynamic.iter().map(|(_, mark)| *mark).collect()),
            element_bias,
        })
    }

    /// Returns the test for a type. There is one for each type that code tests for and, if code checks array stores,
    /// for each array's element type.
    pub fn test(&self, class: ClassId) -> Option<TypeTest> {
        self.tests.get(&class).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_without_instances_do_not_break_a_range() {
        assert_eq!(as_range(&[2, 3, 5, 9], |number| number != 4 && number != 9), Some(2..6));
        assert_eq!(as_range(&[2, 3, 5], |_| true), None);
        assert_eq!(as_range(&[2], |_| false), Some(0..0));
    }

    #[test]
    fn sets_share_a_row_until_they_overlap_or_marks_run_out() {
        let mut rows = Rows { width: 300, ..Rows::default() };
        for number in 0..255 {
            assert_eq!(rows.add(&[number]), (0, number as u8 + 1));
        }
        assert_eq!(rows.add(&[299]), (300, 1));
        assert_eq!(rows.add(&[0, 7]), (300, 2));
        assert_eq!(rows.add(&[7, 8]), (600, 1));
    }
}
