//! Turns a run of text into placed glyphs. Distances have 16 bits of fraction.
//!
//! The JDK decides which glyph a character has and how far a glyph advances, and the runtime may not call Java. So
//! shaping notes what it does not know and asks that. Java tells it, and has the run shaped again.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::cell::RefCell;
use core::slice;

use harfrust::{
    Buffer, ClusterLevel, Direction, Feature, FontFuncs, GlyphExtents, GlyphId, Script, ShapeOptions, ShapePlan,
    ShaperFont, Tag,
};

use crate::face::Face;

/// The tags of ISO 15924, in the order of the numbers that the JDK gives to scripts.
const SCRIPTS: &[u8] = b"ZyyyZinhArabArmnBengBopoCherCoptCyrlDsrtDevaEthiGeorGothGrekGujrGuruHaniHangHebrHiraKndaKana\
    KhmrLaooLatnMlymMongMymrOgamItalOryaRunrSinhSyrcTamlTeluThaaThaiTibtCansYiiiTglgHanoBuhdTagb";
const INVISIBLE_GLYPH: u32 = 0xffff;

/// The flags of `GlyphLayout`.
const KERNS: u32 = 1;
const HAS_LIGATURES: u32 = 2;
const IS_RIGHT_TO_LEFT: u32 = 1 << 31;

/// Takes the place of a variation selector in the question for a glyph's advance. 0 stands for no selector.
const ADVANCE: i32 = -1;

/// A variation selector and a character, or [`ADVANCE`] and a glyph.
type Question = [i32; 2];

#[derive(Default)]
pub(crate) struct Shaper {
    known: BTreeMap<Question, i32>,
    /// By script and flags.
    plans: BTreeMap<[u32; 2], ShapePlan>,
    buffer: Buffer,
}

/// Precedes `length` units of UTF-16, of which those outside `start..limit` are only context.
#[repr(C)]
struct Run {
    length: u32,
    start: u32,
    limit: u32,
    script: u32,
    flags: u32,
    size: i32,
}

/// Answers with the number of glyphs, and each one's number, index in the run, offset and advance in x and y. Or else
/// answers with minus the number of questions, and those.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_desktop_font_shape(face: &mut Face, run: *const Run) -> *const i32 {
    // SAFETY: the caller has written a run and its text, and keeps them until this returns.
    let (run, text) = unsafe { (&*run, slice::from_raw_parts(run.add(1).cast::<u16>(), (*run).length as usize)) };
    face.answer(|Face { font, shaper: Shaper { known, plans, buffer }, answer, .. }| {
        let script = SCRIPTS.as_chunks().0.get(run.script as usize).map(Tag::new).and_then(Script::from_iso15924_tag);
        let direction = if run.flags & IS_RIGHT_TO_LEFT == 0 { Direction::LeftToRight } else { Direction::RightToLeft };
        let features = [(b"kern", KERNS), (b"liga", HAS_LIGATURES)]
            .map(|(tag, flag)| Feature::new(Tag::new(tag), (run.flags & flag != 0).into(), ..));
        let plan = (plans.entry([run.script, run.flags]))
            .or_insert_with(|| ShapePlan::new(font, direction, script, None, &features));

        fill(buffer, text, run.start as usize, run.limit as usize);
        buffer.set_script(script);
        buffer.set_direction(direction);
        let jdk = Jdk { known, unknown: RefCell::default() };
        let font = ShaperFont::new(font).with_scale(run.size).with_font_funcs(Some(&jdk));
        harfrust::shape(&font, buffer, ShapeOptions::new().plan(Some(plan)).features(&features)).ok()?;

        let unknown = jdk.unknown.take();
        if unknown.is_empty() {
            answer.push(buffer.len() as i32);
            for (info, place) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
                answer.extend([info.glyph_id as i32, info.cluster as i32]);
                answer.extend([place.x_offset, place.y_offset, place.x_advance, place.y_advance]);
            }
        } else {
            answer.push(-(unknown.len() as i32));
            answer.extend(unknown.iter().flatten());
        }
        Some(())
    })
}

fn fill(buffer: &mut Buffer, text: &[u16], start: usize, limit: usize) {
    let decode = |units: &[u16]| -> Vec<u32> {
        char::decode_utf16(units.iter().copied()).map(|it| it.unwrap_or(char::REPLACEMENT_CHARACTER).into()).collect()
    };
    buffer.clear();
    buffer.set_cluster_level(ClusterLevel::MonotoneCharacters);
    buffer.set_invisible_glyph(Some(INVISIBLE_GLYPH.into()));
    buffer.push_utf16(&text[start..limit], 0);
    let mut before = decode(&text[..start]);
    before.reverse();
    buffer.set_pre_context_codepoints(&before);
    buffer.set_post_context_codepoints(&decode(&text[limit..]));
}

#[unsafe(no_mangle)]
extern "C" fn rt_desktop_font_tell(face: &mut Face, selector: i32, subject: i32, value: i32) {
    face.run(|face| face.shaper.known.insert([selector, subject], value));
}

/// Advances hold for one strike only.
#[unsafe(no_mangle)]
extern "C" fn rt_desktop_font_forget_advances(face: &mut Face) {
    face.run(|face| {
        face.shaper.known = face.shaper.known.split_off(&[ADVANCE + 1, 0]);
        Some(())
    });
}

struct Jdk<'a> {
    known: &'a BTreeMap<Question, i32>,
    unknown: RefCell<BTreeSet<Question>>,
}

impl Jdk<'_> {
    fn ask(&self, question: Question) -> Option<i32> {
        let value = self.known.get(&question).copied();
        if value.is_none() {
            self.unknown.borrow_mut().insert(question);
        }
        value
    }
}

impl FontFuncs for Jdk<'_> {
    fn nominal_glyph(&self, font: &ShaperFont, character: u32) -> Option<GlyphId> {
        self.variation_glyph(font, character, 0)
    }

    /// The font's own map is a good guess, with which one attempt usually finds all questions.
    fn variation_glyph(&self, font: &ShaperFont, character: u32, selector: u32) -> Option<GlyphId> {
        match self.ask([selector as i32, character as i32]) {
            Some(glyph) => (glyph != 0).then_some(GlyphId::new(glyph as u32)),
            None => font.charmap().map_unicode(character),
        }
    }

    fn glyph_h_advance(&self, _: &ShaperFont, glyph: GlyphId) -> i32 {
        self.ask([ADVANCE, glyph.to_u32() as i32]).unwrap_or(0)
    }

    /// The JDK gives HarfBuzz none, so marks stay where they are in a font that has no rules for them.
    fn glyph_extents(&self, _: &ShaperFont, _: GlyphId) -> Option<GlyphExtents> {
        None
    }
}
