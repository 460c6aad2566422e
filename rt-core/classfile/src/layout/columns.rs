//! Sorts the bytes of class files into columns of like data, which deflate to two thirds of the size, and back.
//!
//! One walk over a file serves both ways. Nothing is lost: a file that the walk cannot follow is kept as it is.

use core::ffi::CStr;

use super::{Reader, tag};
use crate::prelude::*;

#[derive(Clone, Copy)]
enum Column {
    /// What precedes each file, and the files that were kept as they are.
    Loose,
    Pool,
    Texts,
    Constants,
    Members,
    Names,
    Code,
    Offsets,
    Lines,
    Attributes,
    /// The numbers that are too far from what was expected.
    Far,
}

const COLUMNS: usize = Column::Far as usize + 1;
/// Stands in a column for a number in [`Column::Far`].
const FAR: u8 = u8::MAX;
/// How far a line may lie before the last one and still take one byte.
const LINES_BACK: u16 = 64;

/// Moves a file's next part to its column, or from there.
trait Mover<'a> {
    fn bytes(&mut self, column: Column, count: usize) -> Option<&'a [u8]>;
    /// Moves two bytes, whose value is likely to be a little above `base`.
    fn number(&mut self, column: Column, base: u16) -> Option<u16>;
    fn text(&mut self) -> Option<&'a [u8]>;
    /// Moves contents that follow their length in four bytes.
    fn framed(&mut self, contents: impl FnOnce(&mut Self) -> Option<()>) -> Option<()>;

    fn count(&mut self) -> Option<u16> {
        self.number(Column::Members, 0)
    }

    fn block(&mut self, column: Column) -> Option<()> {
        let length = usize::from(self.count()?) << 16 | usize::from(self.count()?);
        self.bytes(column, length).map(drop)
    }
}

/// The pool indices of the attributes' names that the walk looks into, and the last line that it has seen.
#[derive(Default)]
struct Walk {
    code: u16,
    line_table: u16,
    line: u16,
}

impl Walk {
    fn file<'a>(&mut self, mover: &mut impl Mover<'a>) -> Option<()> {
        mover.bytes(Column::Members, 8)?;
        self.pool(mover)?;
        mover.bytes(Column::Members, 6)?;
        let interfaces = mover.count()?;
        mover.bytes(Column::Members, 2 * usize::from(interfaces))?;
        let mut name = 0;
        for _fields_then_methods in 0..2 {
            for _ in 0..mover.count()? {
                mover.bytes(Column::Members, 2)?;
                name = mover.number(Column::Names, name)?;
                mover.number(Column::Names, name)?;
                self.attributes(mover, false)?;
            }
        }
        self.attributes(mover, false)
    }

    /// `javac` writes what an entry refers to just after the entry.
    fn pool<'a>(&mut self, mover: &mut impl Mover<'a>) -> Option<()> {
        let (count, mut index) = (mover.count()?, 1);
        while index < count {
            let tag = mover.bytes(Column::Pool, 1)?[0];
            match tag {
                tag::UTF8 => match mover.text()? {
                    b"Code" => self.code = index,
                    b"LineNumberTable" => self.line_table = index,
                    _ => {}
                },
                tag::CLASS | tag::STRING | tag::METHOD_TYPE => _ = mover.number(Column::Pool, index)?,
                tag::FIELD..=tag::NAME_AND_TYPE => {
                    _ = [mover.number(Column::Pool, index)?, mover.number(Column::Pool, index)?]
                }
                tag::METHOD_HANDLE => _ = mover.bytes(Column::Constants, 3)?,
                tag::LONG | tag::DOUBLE => _ = mover.bytes(Column::Constants, 8)?,
                _ => _ = mover.bytes(Column::Constants, 4)?,
            }
            index = index.checked_add(1 + u16::from(matches!(tag, tag::LONG | tag::DOUBLE)))?;
        }
        Some(())
    }

    fn attributes<'a>(&mut self, mover: &mut impl Mover<'a>, are_of_code: bool) -> Option<()> {
        (0..mover.count()?).try_for_each(|_| match Reader::new(mover.bytes(Column::Members, 2)?).u16()? {
            name if name == self.code && !are_of_code => mover.framed(|mover| self.code(mover)),
            name if name == self.line_table => mover.framed(|mover| self.lines(mover)),
            _ => mover.block(Column::Attributes),
        })
    }

    fn code<'a>(&mut self, mover: &mut impl Mover<'a>) -> Option<()> {
        let _stack_and_locals = [mover.count()?, mover.count()?];
        mover.block(Column::Code)?;
        let handlers = mover.count()?;
        mover.bytes(Column::Attributes, 8 * usize::from(handlers))?;
        self.attributes(mover, true)
    }

    fn lines<'a>(&mut self, mover: &mut impl Mover<'a>) -> Option<()> {
        let mut offset = 0;
        for _ in 0..mover.number(Column::Offsets, 0)? {
            offset = mover.number(Column::Offsets, offset)?;
            self.line = mover.number(Column::Lines, self.line.wrapping_sub(LINES_BACK))?;
        }
        Some(())
    }
}

#[derive(Default)]
pub struct Columns([Vec<u8>; COLUMNS]);

struct Splitter<'a> {
    file: Reader<'a>,
    columns: Columns,
}

impl<'a> Mover<'a> for Splitter<'a> {
    fn bytes(&mut self, column: Column, count: usize) -> Option<&'a [u8]> {
        self.file.take(count).inspect(|bytes| self.columns.push(column, bytes))
    }

    fn number(&mut self, column: Column, base: u16) -> Option<u16> {
        let number = self.file.u16()?;
        let distance = u8::try_from(number.wrapping_sub(base)).unwrap_or(FAR);
        self.columns.push(column, &[distance]);
        if distance == FAR {
            self.columns.push(Column::Far, &number.to_be_bytes());
        }
        Some(number)
    }

    /// Modified UTF-8 has no zero byte, so one ends the text.
    fn text(&mut self) -> Option<&'a [u8]> {
        let length = self.file.u16()?;
        let text = self.bytes(Column::Texts, length.into())?;
        self.columns.push(Column::Texts, &[0]);
        (!text.contains(&0)).then_some(text)
    }

    fn framed(&mut self, contents: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let (length, start) = (usize::try_from(self.file.i32()?).ok()?, self.file.at);
        contents(self).filter(|()| self.file.at - start == length)
    }
}

impl Columns {
    fn push(&mut self, column: Column, bytes: &[u8]) {
        self.0[column as usize].extend(bytes);
    }

    fn push_loose(&mut self, bytes: &[u8]) {
        self.push(Column::Loose, &(bytes.len() as u32).to_be_bytes());
        self.push(Column::Loose, bytes);
    }

    /// Adds a file. [`joined`] writes `head` before it.
    pub fn add(&mut self, head: &[u8], file: &[u8]) {
        let mut splitter = Splitter { file: Reader::new(file), columns: Columns::default() };
        let is_split = Walk::default().file(&mut splitter).is_some() && splitter.file.at == file.len();
        self.push_loose(head);
        self.push(Column::Loose, &[is_split.into()]);
        if is_split {
            self.0.iter_mut().zip(splitter.columns.0).for_each(|(column, more)| column.extend(more));
        } else {
            self.push_loose(file);
        }
    }

    /// The input of [`joined`], in parts that each deserve a Huffman code of their own.
    pub fn parts(&self) -> impl Iterator<Item = Vec<u8>> {
        self.0.iter().map(|column| [&(column.len() as u32).to_be_bytes()[..], column].concat())
    }

    pub fn size(&self) -> usize {
        self.0.iter().map(|column| size_of::<u32>() + column.len()).sum()
    }
}

struct Joiner<'a> {
    columns: Vec<Reader<'a>>,
    files: Vec<u8>,
}

impl<'a> Mover<'a> for Joiner<'a> {
    fn bytes(&mut self, column: Column, count: usize) -> Option<&'a [u8]> {
        self.columns[column as usize].take(count).inspect(|bytes| self.files.extend_from_slice(bytes))
    }

    fn number(&mut self, column: Column, base: u16) -> Option<u16> {
        let number = match self.columns[column as usize].u8()? {
            FAR => self.columns[Column::Far as usize].u16()?,
            distance => base.wrapping_add(distance.into()),
        };
        self.files.extend(number.to_be_bytes());
        Some(number)
    }

    fn text(&mut self) -> Option<&'a [u8]> {
        let column = &mut self.columns[Column::Texts as usize];
        let text = CStr::from_bytes_until_nul(column.rest()).ok()?.to_bytes();
        column.at += text.len() + 1;
        self.files.extend((text.len() as u16).to_be_bytes());
        self.files.extend_from_slice(text);
        Some(text)
    }

    fn framed(&mut self, contents: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        self.files.extend([0; 4]);
        let start = self.files.len();
        contents(self)?;
        let length = (self.files.len() - start) as u32;
        self.files[start - 4..start].copy_from_slice(&length.to_be_bytes());
        Some(())
    }
}

/// Returns each file that was added to the columns, after its head and its length in four bytes.
pub fn joined(parts: &[u8]) -> Option<Vec<u8>> {
    const LOOSE: usize = Column::Loose as usize;
    let mut reader = Reader::new(parts);
    let columns = (0..COLUMNS).map(|_| reader.block().map(Reader::new)).collect::<Option<_>>()?;
    let mut joiner = Joiner { columns, files: Vec::with_capacity(2 * parts.len()) };
    while let Some(head) = joiner.columns[LOOSE].block() {
        joiner.files.extend_from_slice(head);
        joiner.framed(|joiner| match joiner.columns[LOOSE].u8()? {
            0 => joiner.columns[LOOSE].block().map(|file| joiner.files.extend_from_slice(file)),
            _ => Walk::default().file(joiner),
        })?;
    }
    Some(joiner.files)
}
