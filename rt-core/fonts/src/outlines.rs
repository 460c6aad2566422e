//! Scales and hints glyphs. Distances are 64ths of a pixel.

use alloc::boxed::Box;
use alloc::vec::Vec;

use rt_isolation::isolated;
use skrifa::raw::TableProvider;
use skrifa::raw::types::F26Dot6;
use skrifa::{DrawMemory, DropoutControl, Font, HintEngine, HintOptions, PathSink, RasterTarget, ScalerFont};

use crate::face::Face;

/// Added to a kind of hinting if the glyphs' axes will not lie along those of the pixels.
const IS_TURNED: u32 = 1 << 8;

/// Prepares a size. `hinting` is 0 for none, or else the number of a value of `SunHints` for antialiasing text.
#[unsafe(no_mangle)]
extern "C" fn rt_desktop_font_size(face: &mut Face, size: i32, hinting: u32) -> Option<Box<ScalerFont>> {
    let pixels = F26Dot6::from_bits(size).to_f32();
    face.run(|Face { font, .. }| {
        let target = match hinting & !IS_TURNED {
            0 => return Some(Box::new(ScalerFont::unhinted(font.clone(), Some(pixels)))),
            1 => RasterTarget::Mono,
            2 => RasterTarget::Normal,
            4 | 5 => RasterTarget::Lcd,
            _ => RasterTarget::VerticalLcd,
        };
        let options = if hinting & IS_TURNED == 0 && lacks_instructions(font) {
            HintOptions::auto().with_target(target)
        } else {
            // The JDK chooses version 35 of the TrueType interpreter, which always hints as later ones do for `Mono`.
            HintOptions::interpreter().with_target(RasterTarget::Mono)
        };
        Some(Box::new(ScalerFont::hinted(font.clone(), pixels, options)))
    })
}

/// Whether FreeType would hint a TrueType font by itself. Many have 7 bytes that only set the rules for dropouts.
fn lacks_instructions(font: &Font) -> bool {
    let tables = font.tables();
    tables.maxp().is_ok_and(|limits| limits.max_size_of_instructions() == Some(0))
        && tables.fpgm().unwrap_or_default().is_empty()
        && tables.prep().unwrap_or_default().len() <= 7
}

#[unsafe(no_mangle)]
extern "C" fn rt_desktop_font_size_free(size: Box<ScalerFont>) {
    isolated(|| drop(size));
}

/// Answers with the number of points, the advance, the advance in the font's units, the rules for a raster, and then
/// the kind, x and y of each point.
#[unsafe(no_mangle)]
extern "C" fn rt_desktop_font_outline(face: &mut Face, size: &ScalerFont, glyph: u32) -> *const i32 {
    const HEADER: usize = 4;
    face.answer(|Face { font, answer, .. }| {
        answer.resize(HEADER, 0);
        let drawn = size.outline(glyph.into())?.draw(DrawMemory::Scratch, &mut Points(answer)).ok()?;
        let advance = drawn.h_advance.unwrap_or_else(|| size.linear_glyph_metrics().h_advance(glyph.into()));
        let units = font.glyph_metrics().h_advance_exact(glyph.into()).to_i32();
        let rules = raster_rules(size, drawn.dropout_control);
        let header = [(answer.len() - HEADER) as i32 / 3, fixed(advance), units, rules];
        answer[..HEADER].copy_from_slice(&header);
        Some(())
    })
}

/// Returns the flags that `MonochromeRaster.java` names.
fn raster_rules(size: &ScalerFont, control: DropoutControl) -> i32 {
    match control {
        _ if size.hint_engine() == Some(HintEngine::Auto) => 0b1001,
        DropoutControl::Ignore => 0b000,
        DropoutControl::Simple => 0b001,
        DropoutControl::SimpleWithStubs => 0b011,
        DropoutControl::Smart => 0b101,
        DropoutControl::SmartWithStubs => 0b111,
    }
}

fn fixed(pixels: f32) -> i32 {
    F26Dot6::from_f64(pixels.into()).to_bits()
}

enum Point {
    OnCurve,
    Quadratic,
    Cubic,
    Start,
}

struct Points<'a>(&'a mut Vec<i32>);

impl Points<'_> {
    fn add(&mut self, kind: Point, x: f32, y: f32) {
        self.0.extend([kind as i32, fixed(x), fixed(y)]);
    }
}

impl PathSink for Points<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        self.add(Point::Start, x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add(Point::OnCurve, x, y);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        self.add(Point::Quadratic, control_x, control_y);
        self.line_to(x, y);
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        self.add(Point::Cubic, first_x, first_y);
        self.add(Point::Cubic, second_x, second_y);
        self.line_to(x, y);
    }

    fn close(&mut self) {}
}
