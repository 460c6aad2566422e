//! Writes the parts of a class file (JVMS 4).

use rimage_classfile::layout::tag::UTF8;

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

    /// Writes a `CONSTANT_Utf8` entry of the constant pool.
    pub fn text(&mut self, text: &[u8]) -> &mut Writer {
        self.bytes(&[UTF8]).u16s(&[text.len() as u16]).bytes(text)
    }
}
