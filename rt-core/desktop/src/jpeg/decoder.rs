//! Decodes an image row by row. Of a file with one scan, it holds only two stripes of blocks.

use alloc::vec;
use alloc::vec::Vec;

use zune_core::bytestream::ZCursor;
use zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, PlaneInfo, RawImcuRowStatus};

use super::color::{self, Conversion};
use super::sampling::{self, Coverage};

/// Each scan visits every block, so this bounds the time that a small file can take.
const MAX_SCANS: usize = 1000;

pub struct Decoder {
    blocks: JpegDecoder<ZCursor<&'static [u8]>>,
    planes: Vec<Plane>,
    stripes_decoded: usize,
}

struct Plane {
    layout: PlaneInfo,
    coverage: Coverage,
    stripe_height: usize,
    /// The latest even stripe, and then the latest odd one.
    stripes: Vec<u8>,
    sums: Vec<u16>,
    wide: Vec<u8>,
}

impl Decoder {
    pub fn new(stream: &'static [u8], is_strict: bool) -> Option<Decoder> {
        let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
        let options = options.jpeg_set_max_scans(MAX_SCANS).set_strict_mode(is_strict);
        let mut blocks = JpegDecoder::new_with_options(ZCursor::new(stream), options);
        blocks.decode_headers().ok()?;
        let mut session = blocks.raw_output();
        session.set_input_complete();
        let layouts = &session.layout()?[..session.num_components()?];
        let across = layouts.iter().map(|layout| layout.horizontal_sampling_factor).max()?;
        let down = layouts.iter().map(|layout| layout.vertical_sampling_factor).max()?;
        let planes = layouts.iter().map(|&layout| Plane::new(layout, across, down)).collect();
        drop(session);
        Some(Decoder { blocks, planes, stripes_decoded: 0 })
    }

    pub fn row(&mut self, y: usize, conversion: Conversion, pixels: &mut [u8]) -> Option<()> {
        let last_stripe = self.planes.iter().map(|plane| plane.last_stripe_for(y)).max()?;
        while self.stripes_decoded <= last_stripe {
            self.decode_stripe()?;
        }
        let count = self.planes.len();
        let mut rows = [&[][..]; 4];
        rows.iter_mut().zip(&mut self.planes).for_each(|(row, plane)| *row = plane.at_full_size(y));
        color::join(conversion, &rows[..count], pixels);
        Some(())
    }

    fn decode_stripe(&mut self) -> Option<()> {
        let strides: Vec<_> = self.planes.iter().map(|plane| plane.layout.stride).collect();
        let mut stripes: Vec<_> = self.planes.iter_mut().map(|plane| plane.stripe(self.stripes_decoded)).collect();
        let status = self.blocks.raw_output().decode_next_imcu_row(&mut stripes, &strides).ok()?;
        self.stripes_decoded += 1;
        matches!(status, RawImcuRowStatus::RowReady { .. }).then_some(())
    }
}

impl Plane {
    fn new(layout: PlaneInfo, max_across: usize, max_down: usize) -> Plane {
        let across = max_across / layout.horizontal_sampling_factor;
        let stripe_height = 8 * layout.vertical_sampling_factor;
        Plane {
            layout,
            coverage: Coverage { across, down: max_down / layout.vertical_sampling_factor },
            stripe_height,
            stripes: vec![0; 2 * stripe_height * layout.stride],
            sums: vec![0; layout.width + 2],
            wide: vec![0; layout.width * across],
        }
    }

    fn stripe(&mut self, index: usize) -> &mut [u8] {
        let size = self.stripes.len() / 2;
        &mut self.stripes[index % 2 * size..][..size]
    }

    /// The row of samples that covers a row of pixels, and the other one that contributes to it.
    fn rows_for(&self, y: usize) -> (usize, Option<usize>) {
        let near = y / self.coverage.down;
        let far = if y.is_multiple_of(2) { near.saturating_sub(1) } else { (near + 1).min(self.layout.height - 1) };
        (near, (self.coverage.down == 2 && self.coverage.is_interpolated(self.layout.width)).then_some(far))
    }

    fn last_stripe_for(&self, y: usize) -> usize {
        let (near, far) = self.rows_for(y);
        near.max(far.unwrap_or(0)) / self.stripe_height
    }

    fn at_full_size(&mut self, y: usize) -> &[u8] {
        let (near, far) = self.rows_for(y);
        let PlaneInfo { width, stride, .. } = self.layout;
        let row = |index: usize| &self.stripes[index % (2 * self.stripe_height) * stride..][..width];
        if self.coverage.across == 1 {
            return row(near);
        } else if self.coverage.is_interpolated(width) {
            sampling::interpolate(row(near), far.map(row), &mut self.sums, &mut self.wide);
        } else {
            sampling::repeat(row(near), self.coverage.across, &mut self.wide);
        }
        &self.wide
    }
}
