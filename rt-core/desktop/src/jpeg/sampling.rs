//! Changes the resolution of a component.

/// How many pixels one sample of a component covers.
#[derive(Clone, Copy, PartialEq)]
pub struct Coverage {
    pub across: usize,
    pub down: usize,
}

impl Coverage {
    pub const ONE: Coverage = Coverage { across: 1, down: 1 };

    /// Whether [`interpolate`] applies to a component of that width. Otherwise its samples are repeated.
    pub fn is_interpolated(self, width: usize) -> bool {
        self.across == 2 && self.down <= 2 && width > 2
    }
}

/// Fills `wide` with each sample so many times.
pub fn repeat(row: &[u8], times: usize, wide: &mut [u8]) {
    match times {
        1 => wide[..row.len()].copy_from_slice(row),
        2 => wide.as_chunks_mut().0.iter_mut().zip(row).for_each(|(pair, &sample)| *pair = [sample; 2]),
        _ => wide.chunks_mut(times).zip(row).for_each(|(run, &sample)| run.fill(sample)),
    }
}

/// Doubles a row. Along each halved axis, the nearer sample weighs three times as much as the farther.
pub fn interpolate(near: &[u8], far: Option<&[u8]>, sums: &mut [u16], wide: &mut [u8]) {
    for ((sum, &near), &far) in sums[1..].iter_mut().zip(near).zip(far.unwrap_or(near)) {
        *sum = 3 * u16::from(near) + u16::from(far);
    }
    sums[0] = sums[1];
    sums[near.len() + 1] = sums[near.len()];
    let (left_bias, right_bias) = if far.is_some() { (8, 7) } else { (4, 8) };
    for (((pair, left), center), right) in wide.as_chunks_mut().0.iter_mut().zip(&*sums).zip(&sums[1..]).zip(&sums[2..])
    {
        *pair = [((3 * center + left + left_bias) >> 4) as u8, ((3 * center + right + right_bias) >> 4) as u8];
    }
}

/// Adds a row of pixels to the sums of the samples that cover them.
pub fn accumulate(row: &[u8], across: usize, sums: &mut [u16]) {
    let add = |sum: &mut u16, run: &[u8]| *sum += run.iter().copied().map(u16::from).sum::<u16>();
    match across {
        2 => sums.iter_mut().zip(row.as_chunks::<2>().0).for_each(|(sum, pair)| add(sum, pair)),
        _ => sums.iter_mut().zip(row.chunks(across)).for_each(|(sum, run)| add(sum, run)),
    }
}

/// Turns sums into means. Where the width is halved, ties round down and up in turn.
pub fn average(sums: &[u16], coverage: Coverage, samples: &mut [u8]) {
    let count = (coverage.across * coverage.down) as u16;
    let pairs = samples.iter_mut().zip(sums);
    if coverage.across == 2 && coverage.down <= 2 {
        pairs
            .enumerate()
            .for_each(|(x, (sample, sum))| *sample = ((sum + count / 2 - 1 + (x as u16 & 1)) >> coverage.down) as u8);
    } else {
        pairs.for_each(|(sample, sum)| *sample = ((sum + count / 2) / count) as u8);
    }
}
