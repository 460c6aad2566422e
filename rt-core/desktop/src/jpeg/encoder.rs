//! Encodes an image that is in memory.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use jpeg_encoder::{Encoder, ImageBuffer, JpegColorType, QuantizationTableType, SamplingFactor};

use super::color::{self, Conversion};
use super::sampling::{self, Coverage};

/// One scan of each component has the first coefficient, and two share the others.
const PROGRESSIVE_SCANS: u8 = 3;

/// `Codec.java` writes this and the components.
#[repr(C)]
pub struct Settings {
    conversion: Conversion,
    pub width: u16,
    pub height: u16,
    pub components: u16,
    restart_interval: u16,
    is_progressive: u16,
    optimizes_codes: u16,
}

#[repr(C)]
#[derive(PartialEq)]
pub struct Component {
    /// The sampling factors.
    across: u16,
    down: u16,
    divisors: [u16; 64],
}

struct Plane {
    coverage: Coverage,
    width: usize,
    samples: Vec<u8>,
}

pub fn encode(settings: &Settings, components: &[Component], pixels: &[u8]) -> Option<Vec<u8>> {
    let factor = joint_factor(components);
    // The crate would fill the last blocks from subsampled rows. Only a single scan has blocks for a whole last unit.
    let is_one_scan = (settings.optimizes_codes | settings.is_progressive) == 0
        && components[0].across <= 2
        && components[0].down <= 2;
    let width =
        settings.width.next_multiple_of(if factor.is_some() && is_one_scan { 8 * components[0].across } else { 8 });
    let mut planes = planes(settings, components, pixels, width.into())?;
    let mut files = Vec::new();
    if let Some(factor) = factor {
        let image = Image { planes: &planes, width, height: settings.height };
        write(settings, image, factor, [&components[0], &components[1]], &mut files)?;
        return Some(files);
    }
    for (plane, component) in planes.chunks_mut(1).zip(components) {
        plane[0].coverage = Coverage::ONE;
        let (width, height) = (plane[0].width as u16, (plane[0].samples.len() / plane[0].width) as u16);
        write(settings, Image { planes: plane, width, height }, SamplingFactor::F_1_1, [component; 2], &mut files)?;
    }
    Some(files)
}

/// The crate puts components into one file only if they are arranged as those of YCbCr or YCCK usually are.
fn joint_factor(components: &[Component]) -> Option<SamplingFactor> {
    let [luma, blue, red, black @ ..] = components else { return None };
    let is_usual = blue == red && (blue.across, blue.down) == (1, 1) && black.iter().all(|black| black == luma);
    SamplingFactor::from_factors(luma.across as u8, luma.down as u8).filter(|_| is_usual)
}

fn write(
    settings: &Settings,
    image: Image,
    factor: SamplingFactor,
    of: [&Component; 2],
    to: &mut Vec<u8>,
) -> Option<()> {
    let [luma, chroma] = of.map(|component| QuantizationTableType::Custom(Box::new(component.divisors)));
    // The quality does not apply to custom tables.
    let mut encoder = Encoder::new(to, 100);
    encoder.set_quantization_tables(luma, chroma);
    encoder.set_sampling_factor(factor);
    encoder.set_restart_interval(settings.restart_interval);
    encoder.set_optimized_huffman_tables(settings.optimizes_codes != 0);
    if settings.is_progressive != 0 {
        encoder.set_progressive_scans(PROGRESSIVE_SCANS);
    }
    encoder.encode_image(image).ok()
}

/// Converts and subsamples. The last row and column are repeated where a sample reaches past them.
fn planes(settings: &Settings, components: &[Component], pixels: &[u8], padded: usize) -> Option<Vec<Plane>> {
    let (width, height) = (usize::from(settings.width), usize::from(settings.height));
    let across = usize::from(components.iter().map(|component| component.across).max()?);
    let down = usize::from(components.iter().map(|component| component.down).max()?);
    let plane = |component: &Component| {
        let coverage =
            Coverage { across: across / usize::from(component.across), down: down / usize::from(component.down) };
        let width = padded.div_ceil(coverage.across);
        Plane { coverage, width, samples: vec![0; width * height.div_ceil(coverage.down)] }
    };
    let mut planes: Vec<_> = components.iter().map(plane).collect();
    let mut rows = vec![vec![0; padded.next_multiple_of(across)]; planes.len()];
    let mut sums = vec![vec![0; padded]; planes.len()];
    let row_size = width * planes.len();
    for y in 0..height.next_multiple_of(down) {
        color::split(settings.conversion, &pixels[y.min(height - 1) * row_size..][..row_size], &mut rows);
        for ((plane, row), sums) in planes.iter_mut().zip(&mut rows).zip(&mut sums) {
            let last = row[width - 1];
            row[width..].fill(last);
            plane.add(y, row, sums);
        }
    }
    Some(planes)
}

impl Plane {
    fn add(&mut self, y: usize, row: &[u8], sums: &mut [u16]) {
        let Some(samples) = self.samples.chunks_exact_mut(self.width).nth(y / self.coverage.down) else { return };
        if self.coverage == Coverage::ONE {
            return samples.copy_from_slice(&row[..self.width]);
        }
        sampling::accumulate(row, self.coverage.across, sums);
        if (y + 1).is_multiple_of(self.coverage.down) {
            sampling::average(sums, self.coverage, samples);
            sums.fill(0);
        }
    }
}

struct Image<'a> {
    planes: &'a [Plane],
    width: u16,
    height: u16,
}

impl ImageBuffer for Image<'_> {
    fn get_jpeg_color_type(&self) -> JpegColorType {
        match self.planes.len() {
            1 => JpegColorType::Luma,
            3 => JpegColorType::Ycbcr,
            _ => JpegColorType::Ycck,
        }
    }

    fn width(&self) -> u16 {
        self.width
    }

    fn height(&self) -> u16 {
        self.height
    }

    /// The crate takes rows at full size, and picks one pixel for each sample.
    fn fill_buffers(&self, y: u16, buffers: &mut [Vec<u8>; 4]) {
        for (Plane { coverage, width, samples }, buffer) in self.planes.iter().zip(buffers) {
            let (start, row) = (buffer.len(), &samples[usize::from(y) / coverage.down * width..][..*width]);
            buffer.resize(start + width * coverage.across, 0);
            sampling::repeat(row, coverage.across, &mut buffer[start..]);
            buffer.truncate(start + usize::from(self.width));
        }
    }
}
