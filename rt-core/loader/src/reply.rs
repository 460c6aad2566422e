//! The encoding of a reply: a sequence of 32-bit words.
//!
//! A list starts with its length. A text is 0 for none, an odd number for the earlier text whose index is half of it,
//! or else twice one more than its length, followed by its UTF-16 units.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use rimage_classfile::Name;

use crate::Status;

pub struct Reply {
    words: Vec<u32>,
    indices: BTreeMap<Name, u32>,
    text_count: u32,
}

impl Reply {
    pub fn new(status: Status) -> Reply {
        Reply { words: vec![0, status as u32], indices: BTreeMap::new(), text_count: 0 }
    }

    pub fn failure(status: Status, cause: &str) -> Reply {
        let mut reply = Reply::new(status);
        reply.text(&cause.into());
        reply
    }

    pub fn finish(mut self) -> Box<[u32]> {
        self.words[0] = self.words.len() as u32;
        self.words.into()
    }

    pub fn word(&mut self, word: impl Into<u32>) {
        self.words.push(word.into());
    }

    pub fn flag(&mut self, flag: bool) {
        self.word(flag);
    }

    pub fn long(&mut self, bits: u64) {
        self.words.extend([bits as u32, (bits >> 32) as u32]);
    }

    pub fn list<I: IntoIterator<IntoIter: ExactSizeIterator>>(
        &mut self,
        items: I,
        mut write: impl FnMut(&mut Reply, I::Item),
    ) {
        let items = items.into_iter();
        self.word(items.len() as u32);
        items.for_each(|item| write(self, item));
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.word(bytes.len() as u32);
        self.words.extend(bytes.chunks(4).map(|four| four.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte))));
    }

    pub fn units(&mut self, units: &[u16]) {
        self.word((units.len() as u32 + 1) * 2);
        self.words.extend(units.chunks(2).map(|two| two.iter().rfold(0, |word, &unit| word << 16 | u32::from(unit))));
        self.text_count += 1;
    }

    pub fn text(&mut self, text: &Name) {
        let index = *self.indices.entry(text.clone()).or_insert(self.text_count);
        if index == self.text_count {
            self.units(&Vec::from_iter(text.encode_utf16()))
        } else {
            self.word(index * 2 + 1)
        }
    }

    pub fn optional(&mut self, text: Option<&Name>) {
        match text {
            Some(text) => self.text(text),
            None => self.word(0u32),
        }
    }

    pub fn texts(&mut self, texts: &[Name]) {
        self.list(texts, Reply::text);
    }
}
