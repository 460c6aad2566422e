//! Converts between rows of pixels and rows of components.

use alloc::vec::Vec;

/// How pixels relate to a file's components. `Codec.java` has the same numbers.
#[repr(u32)]
#[derive(Clone, Copy, PartialEq)]
#[expect(dead_code, reason = "Java makes the values")]
pub enum Conversion {
    None,
    /// The pixels are RGB, and the components YCbCr.
    Rgb,
    /// The pixels are CMYK, and the components YCCK.
    Cmyk,
    /// The pixels are the luma alone.
    Luma,
    /// The pixels are RGB, and the one component is grey.
    GreyAsRgb,
}

/// JFIF's coefficients get 16 bits of fraction.
const fn fixed(value: f64) -> i32 {
    (value * 65536.0 + 0.5) as i32
}

const HALF: i32 = 1 << 15;

fn to_rgb(y: u8, cb: u8, cr: u8) -> [u8; 3] {
    let (cb, cr) = (i32::from(cb) - 128, i32::from(cr) - 128);
    [fixed(1.402) * cr, -fixed(0.34414) * cb - fixed(0.71414) * cr, fixed(1.772) * cb]
        .map(|difference| (i32::from(y) + ((difference + HALF) >> 16)).clamp(0, 255) as u8)
}

fn to_ycc(rgb: [u8; 3]) -> [u8; 3] {
    const CENTER: i32 = (128 << 16) + HALF - 1;
    let [r, g, b] = rgb.map(i32::from);
    [
        fixed(0.299) * r + fixed(0.587) * g + fixed(0.114) * b + HALF,
        fixed(0.5) * b - fixed(0.16874) * r - fixed(0.33126) * g + CENTER,
        fixed(0.5) * r - fixed(0.41869) * g - fixed(0.08131) * b + CENTER,
    ]
    .map(|sum| (sum >> 16) as u8)
}

pub fn join(conversion: Conversion, rows: &[&[u8]], pixels: &mut [u8]) {
    match (conversion, rows) {
        (Conversion::Luma, [luma, ..]) | (Conversion::None, [luma]) => pixels.copy_from_slice(&luma[..pixels.len()]),
        (Conversion::GreyAsRgb, [grey]) => join(Conversion::None, &[grey, grey, grey], pixels),
        (Conversion::Rgb, [y, cb, cr]) => {
            for (((pixel, &y), &cb), &cr) in pixels.as_chunks_mut().0.iter_mut().zip(*y).zip(*cb).zip(*cr) {
                *pixel = to_rgb(y, cb, cr);
            }
        }
        (Conversion::Cmyk, [y, cb, cr, k]) => {
            for (x, pixel) in pixels.as_chunks_mut().0.iter_mut().enumerate() {
                let [r, g, b] = to_rgb(y[x], cb[x], cr[x]);
                *pixel = [!r, !g, !b, k[x]];
            }
        }
        _ => {
            for (index, row) in rows.iter().enumerate() {
                pixels.chunks_exact_mut(rows.len()).zip(*row).for_each(|(pixel, &sample)| pixel[index] = sample);
            }
        }
    }
}

/// Fills each component's row from its start.
pub fn split(conversion: Conversion, pixels: &[u8], rows: &mut [Vec<u8>]) {
    match (conversion, rows) {
        (Conversion::Rgb, [y, cb, cr]) => {
            for (((&pixel, y), cb), cr) in pixels.as_chunks().0.iter().zip(y).zip(cb).zip(cr) {
                [*y, *cb, *cr] = to_ycc(pixel);
            }
        }
        (Conversion::Cmyk, [y, cb, cr, k]) => {
            for (x, &[cyan, magenta, yellow, black]) in pixels.as_chunks().0.iter().enumerate() {
                [y[x], cb[x], cr[x]] = to_ycc([!cyan, !magenta, !yellow]);
                k[x] = black;
            }
        }
        (_, rows) => {
            let count = rows.len();
            for (index, row) in rows.iter_mut().enumerate() {
                pixels.chunks_exact(count).zip(row).for_each(|(pixel, sample)| *sample = pixel[index]);
            }
        }
    }
}
