//! The dispatch table. One table serves all virtual and interface calls: the target is at the method's row plus the
//! receiver's type number.
//!
//! This is row displacement. A call reads only the entries of receivers that can reach it, so rows may overlap wherever
//! their entries do not conflict.

use rimage_analysis::World;
use rimage_universe::MethodId;
use rustc_hash::FxHashMap;

use crate::{Allocator, Types, Uses};

/// How many entries the search for a gap goes back from the furthest row of a similar length.
const LOOK_BACK: usize = 2048;

pub struct Dispatch {
    pub offset: u32,
    /// Each entry takes [`Dispatch::ENTRY_SIZE`] bytes.
    pub entries: Vec<Option<MethodId>>,
    /// The heap offset of the entries that an open image's interpreter calls by number.
    pub for_interpreter: u32,
    rows: FxHashMap<MethodId, u32>,
}

impl Dispatch {
    pub const ENTRY_SIZE: u32 = 4;

    pub(crate) fn new(world: &World, types: &Types, uses: &Uses, allocator: &mut Allocator) -> Dispatch {
        let (selectors, rows): (Vec<_>, Vec<_>) = (uses.selectors.iter())
            .filter_map(|selector| {
                let targets = world.dispatch.get(selector)?.iter();
                let mut row: Vec<_> = targets.filter_map(|(&class, &to)| Some((types.number(class)?, to))).collect();
                row.sort_unstable();
                (!row.is_empty()).then_some((*selector, row))
            })
            .unzip();
        let (mut entries, displacements) = pack(&rows);
        let rows_size = entries.len() as u32 * Dispatch::ENTRY_SIZE;
        entries.extend(world.open.iter().flat_map(|open| &open.entries).copied().map(Some));
        let offset = allocator.take(entries.len() as u64 * u64::from(Dispatch::ENTRY_SIZE), Dispatch::ENTRY_SIZE);
        let starts = displacements.into_iter().map(|by| offset.wrapping_add_signed(by * Dispatch::ENTRY_SIZE as i32));
        Dispatch {
            offset,
            entries,
            for_interpreter: offset + rows_size,
            rows: selectors.into_iter().zip(starts).collect(),
        }
    }

    /// Returns the heap offset of the method's entry for type number zero, or `None` if no receiver reaches a call of
    /// the method.
    pub fn row(&self, method: MethodId) -> Option<u32> {
        self.rows.get(&method).copied()
    }
}

/// Packs the rows by first fit, longest rows first, and returns the table and each row's displacement. Each row must be
/// sorted and not empty.
fn pack<T: Copy + Eq>(rows: &[Vec<(u32, T)>]) -> (Vec<Option<T>>, Vec<i32>) {
    let mut order: Vec<_> = (0..rows.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(rows[index].len()));
    let (mut table, mut displacements) = (Vec::<Option<T>>::new(), vec![0; rows.len()]);
    let (mut frontier, mut length_class) = (0usize, u32::MAX);
    for index in order {
        let row = &rows[index];
        // Where one row did not fit, another of a similar length seldom does. Limiting the search keeps the time
        // linear.
        if row.len().ilog2() != length_class {
            (frontier, length_class) = (0, row.len().ilog2());
        }
        let first = row[0].0;
        let fits = |at: usize| {
            let entry = |number: u32| table.get(at + (number - first) as usize).copied().flatten();
            row.iter().all(|&(number, target)| entry(number).is_none_or(|present| present == target))
        };
        let start = (frontier.saturating_sub(LOOK_BACK)..).find(|&at| fits(at)).expect("a row fits beyond the end");
        frontier = frontier.max(start);
        for &(number, target) in row {
            let at = start + (number - first) as usize;
            table.resize(table.len().max(at + 1), None);
            table[at] = Some(target);
        }
        displacements[index] = start as i32 - first as i32;
    }
    (table, displacements)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_rows_keep_their_targets_and_fill_gaps() {
        let rows: Vec<Vec<(u32, u32)>> = (1..200u32)
            .map(|row| (0..1 + row * 7 % 23).map(|at| (row * 13 % 400 + at * (1 + row % 5), row * 100 + at)).collect())
            .collect();
        let (table, displacements) = pack(&rows);
        for (row, displacement) in rows.iter().zip(displacements) {
            for &(number, target) in row {
                assert_eq!(table[(number as i32 + displacement) as usize], Some(target));
            }
        }
        assert!(table.len() < rows.iter().map(Vec::len).sum::<usize>() * 5 / 4);
    }
}
