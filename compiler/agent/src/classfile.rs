//! Reads as much of a class file (JVMS 4) as it takes to change a method in place.

pub const UTF8: u8 = 1;
pub const CLASS: u8 = 7;
pub const METHOD: u8 = 10;
pub const NAME_AND_TYPE: u8 = 12;

/// What is left to read.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub fn u8(&mut self) -> Option<u8> {
        Some(self.bytes(1)?[0])
    }

    pub fn u16(&mut self) -> Option<u16> {
        Some(u16::from_be_bytes(self.bytes(2)?.try_into().ok()?))
    }

    /// Bytes that follow their number, as an attribute's and a method's do.
    pub fn block(&mut self) -> Option<&'a [u8]> {
        let length = u32::from_be_bytes(self.bytes(4)?.try_into().ok()?);
        self.bytes(length as usize)
    }

    /// Each with the index of its name.
    pub fn attributes(&mut self) -> Option<Vec<(u16, &'a [u8])>> {
        (0..self.u16()?).map(|_| Some((self.u16()?, self.block()?))).collect()
    }

    /// The bytes that `read` consumes, and its result.
    pub fn span<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<(&'a [u8], T)> {
        let before = self.0;
        let result = read(self)?;
        Some((&before[..before.len() - self.0.len()], result))
    }
}

#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Writer {
        self.0.extend(bytes);
        self
    }

    pub fn u16s(&mut self, values: &[u16]) -> &mut Writer {
        self.0.extend(values.iter().flat_map(|value| value.to_be_bytes()));
        self
    }

    pub fn block(&mut self, bytes: &[u8]) -> &mut Writer {
        self.bytes(&(bytes.len() as u32).to_be_bytes()).bytes(bytes)
    }

    pub fn attributes(&mut self, attributes: &[(u16, Vec<u8>)]) -> &mut Writer {
        self.u16s(&[attributes.len() as u16]);
        attributes.iter().fold(self, |writer, (name, contents)| writer.u16s(&[*name]).block(contents))
    }

    /// An entry of the constant pool.
    pub fn text(&mut self, text: &[u8]) -> &mut Writer {
        self.bytes(&[UTF8]).u16s(&[text.len() as u16]).bytes(text)
    }
}

/// The contents of each entry of a constant pool, without its tag and length.
pub struct Pool<'a>(Vec<&'a [u8]>);

impl<'a> Pool<'a> {
    pub fn read(reader: &mut Reader<'a>, count: u16) -> Option<Pool<'a>> {
        let mut entries: Vec<&[u8]> = vec![&[]];
        while entries.len() < count.into() {
            let length = match reader.u8()? {
                UTF8 => reader.u16()?.into(),
                CLASS | 8 | 16 | 19 | 20 => 2,
                15 => 3,
                3 | 4 | 9..=NAME_AND_TYPE | 17 | 18 => 4,
                5 | 6 => {
                    entries.push(&[]);
                    8
                }
                _ => return None,
            };
            entries.push(reader.bytes(length)?);
        }
        Some(Pool(entries))
    }

    pub fn text(&self, index: u16) -> Option<&'a str> {
        str::from_utf8(self.0.get(usize::from(index))?).ok()
    }

    /// The class and the name of a field or method.
    pub fn member(&self, index: u16) -> Option<(&'a str, &'a str)> {
        let entry = |index: u16| self.0.get(usize::from(index)).map(|entry| Reader(entry));
        let mut member = entry(index)?;
        let mut name = || self.text(entry(member.u16()?)?.u16()?);
        name().zip(name())
    }
}
