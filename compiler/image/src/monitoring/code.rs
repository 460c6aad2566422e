//! The flight recorder's tables, which map any instruction to its stack frames. `jfr/CodeTables.java` describes the
//! format.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rimage_ir::{Function, Pos};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Mark, MethodId, Origin};
use rustc_hash::FxHashMap;

use super::as_words;
use crate::Subject;

const NO_FRAME: u32 = 0;
const PROLOGUE: u32 = u32::MAX;
const HIDDEN: u32 = 1 << 16;
const OF_APPLICATION: u32 = 1 << 17;

/// A table in which each distinct record is stored once, and is identified by its number.
struct Records<K> {
    numbers: FxHashMap<K, u32>,
    words: Vec<u32>,
}

impl<K: Hash + Eq> Records<K> {
    fn new() -> Self {
        Records { numbers: FxHashMap::default(), words: Vec::new() }
    }

    fn number<const N: usize>(&mut self, key: K, record: impl FnOnce() -> [u32; N]) -> u32 {
        match self.numbers.entry(key) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                self.words.extend(record());
                *new.insert((self.words.len() / N - 1) as u32)
            }
        }
    }
}

#[derive(Default)]
struct Texts<'a> {
    indices: FxHashMap<&'a str, u32>,
    words: Vec<u32>,
}

impl<'a> Texts<'a> {
    fn index(&mut self, text: &'a str) -> u32 {
        *self.indices.entry(text).or_insert_with(|| {
            let index = self.words.len() as u32;
            self.words.extend([text.len() as u32].into_iter().chain(as_words(text.as_bytes())));
            index
        })
    }
}

struct Tables<'a> {
    subject: Subject<'a>,
    frames: Records<[u32; 3]>,
    methods: Records<MethodId>,
    classes: Records<ClassId>,
    texts: Texts<'a>,
}

pub(super) fn write(subject: Subject) -> Vec<u32> {
    let mut tables = Tables {
        subject,
        frames: Records::new(),
        methods: Records::new(),
        classes: Records::new(),
        texts: Texts::default(),
    };
    tables.frames.words.extend([0; 3]);
    subject.layout.types.classes.iter().for_each(|&class| _ = tables.class(class));
    let (mut ranges, mut methods_end) = (Vec::new(), 0);
    for symbol in &subject.code.symbols {
        let Some(method) = symbol.method else {
            ranges.push([symbol.offset, NO_FRAME]);
            continue;
        };
        let (function, positions) = (&subject.program.functions[&method], &symbol.details.positions);
        ranges.push([symbol.offset, PROLOGUE]);
        ranges
            .extend(positions.iter().map(|&(offset, pos)| [symbol.offset + offset, tables.frame(function, Some(pos))]));
        methods_end = symbol.offset + symbol.size;
    }
    ranges.dedup_by_key(|range| range[1]);

    let parts = [ranges.concat(), tables.frames.words, tables.methods.words, tables.classes.words, tables.texts.words];
    let starts =
        parts.iter().scan(parts.len() + 1, |next, part| Some(std::mem::replace(next, *next + part.len()) as u32));
    starts.chain([methods_end]).chain(parts.concat()).collect()
}

impl Tables<'_> {
    fn frame(&mut self, function: &Function, pos: Option<Pos>) -> u32 {
        let Some(position) = pos.map(|pos| function.positions[pos]) else { return NO_FRAME };
        let (universe, caller) = (self.subject.universe, self.frame(function, position.caller));
        let owner = &*universe[universe[position.method].owner].name;
        if universe[position.method].marks.has(Mark::Hidden)
            || owner.starts_with("rimage/rt/")
            || owner == class!(JfrEvent)
        {
            return caller;
        }
        let record = [self.method(position.method), position.line.into(), caller];
        self.frames.number(record, || record)
    }

    fn method(&mut self, method: MethodId) -> u32 {
        let declared = &self.subject.universe[method];
        let (class, texts) = (self.class(declared.owner), &mut self.texts);
        let record =
            || [class, texts.index(&declared.name), texts.index(&declared.descriptor), declared.flags.0.into()];
        self.methods.number(method, record)
    }

    fn class(&mut self, class: ClassId) -> u32 {
        let declared = &self.subject.universe[class];
        let hidden = if declared.is_hidden { HIDDEN } else { 0 };
        let loader = if declared.origin == Origin::Application { OF_APPLICATION } else { 0 };
        self.classes.number(class, || [self.texts.index(&declared.name), u32::from(declared.flags.0) | hidden | loader])
    }
}
