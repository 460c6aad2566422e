//! Opens a font's file, and tells what does not depend on a size.

use alloc::alloc::{Layout, alloc};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ptr::{null, null_mut};

use rt_isolation::isolated;
use skrifa::Font;
use skrifa::font::Kind;

use crate::shaping::Shaper;

pub struct Face {
    pub(crate) font: Font,
    pub(crate) shaper: Shaper,
    /// The words that the last call returned.
    pub(crate) answer: Vec<i32>,
    /// A call was abandoned, perhaps while it filled one of the font's caches, for which the next would wait forever.
    is_broken: bool,
}

impl Face {
    pub(crate) fn run<T>(&mut self, work: impl FnOnce(&mut Face) -> Option<T>) -> Option<T> {
        let result = if self.is_broken { None } else { isolated(|| work(self)) };
        self.is_broken = result.is_none();
        result?
    }

    /// Returns the words that `work` appends to the empty answer, or null if it fails.
    pub(crate) fn answer(&mut self, work: impl FnOnce(&mut Face) -> Option<()>) -> *const i32 {
        self.answer.clear();
        self.run(work).map_or(null(), |()| self.answer.as_ptr())
    }
}

/// Returns memory for a file, which [`rt_desktop_font_open`] takes over, or null.
#[unsafe(no_mangle)]
extern "C" fn rt_desktop_font_reserve(length: u32) -> *mut u8 {
    match Layout::array::<u8>(length as usize) {
        // SAFETY: the size is not zero.
        Ok(layout) if length > 0 => unsafe { alloc(layout) },
        _ => null_mut(),
    }
}

/// Opens the font that has `index` in its collection. Returns null if the file is corrupt.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_desktop_font_open(file: *mut u8, length: u32, index: u32) -> Option<Box<Face>> {
    // SAFETY: the caller has reserved and filled that many bytes, and gives them up.
    let file = unsafe { Vec::from_raw_parts(file, length as usize, length as usize) };
    isolated(|| {
        let font = Font::new(file, index).filter(|font| font.metrics().raw_units_per_em != 0)?;
        Some(Box::new(Face { font, shaper: Shaper::default(), answer: Vec::new(), is_broken: false }))
    })?
}

#[unsafe(no_mangle)]
extern "C" fn rt_desktop_font_close(face: Box<Face>) {
    if !face.is_broken {
        isolated(|| drop(face));
    } else {
        Box::leak(face);
    }
}

/// Answers with the units per em, the number of glyphs, the ascender, the descender, the height of a line and the
/// widest advance.
#[unsafe(no_mangle)]
extern "C" fn rt_desktop_font_describe(face: &mut Face) -> *const i32 {
    face.answer(|Face { font, answer, .. }| {
        let (metrics, units) = (font.metrics(), i32::from(font.units_per_em()));
        let [ascender, descender, height, widest] = if let Kind::Type1(_) = font.kind() {
            // Such a file has no metrics for lines, so these are derived as FreeType does.
            let (top, bottom) = (metrics.bounds.y_max.to_i32(), metrics.bounds.y_min.to_i32());
            let advances = font.glyph_metrics();
            let widest = (0..font.num_glyphs()).map(|glyph| advances.h_advance_exact(glyph.into()).to_i32()).max();
            [top, bottom, (top - bottom).max(units * 12 / 10), widest?]
        } else {
            let line = metrics.h_line()?;
            let (top, bottom) = (line.ascender.to_i32(), line.descender.to_i32());
            [top, bottom, top - bottom + line.line_gap.to_i32(), metrics.max_h_advance?.to_i32()]
        };
        answer.extend([units, font.num_glyphs() as i32, ascender, descender, height, widest]);
        Some(())
    })
}

/// Returns 0 if the font lacks the character. The JDK asks this only of Type 1 fonts.
#[unsafe(no_mangle)]
extern "C" fn rt_desktop_font_glyph(face: &mut Face, character: u32) -> u32 {
    face.run(|face| face.font.charmap().map_unicode(character)).map_or(0, |glyph| glyph.to_u32())
}
