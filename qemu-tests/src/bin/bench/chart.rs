//! Draws ratios to HotSpot as bars.

use std::fmt::Write;

const SERIES: [(&str, &str); 3] = [("time", "#3566b0"), ("time with a profile", "#7fb0e8"), ("memory", "#e39b3b")];
const WIDTH: f64 = 680.0;
/// Where the bars start, and the height of each.
const LEFT: f64 = 120.0;
const TOP: f64 = 50.0;
const BAR: f64 = 11.0;

/// The names hold no markup.
pub fn svg(rows: &[(&str, [f64; 3])]) -> String {
    let row_height = BAR * (SERIES.len() + 1) as f64;
    let height = TOP + row_height * rows.len() as f64;
    let scale = (WIDTH - LEFT - 40.0) / rows.iter().flat_map(|row| row.1).fold(1.0, f64::max);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' font-family='sans-serif' \
         font-size='12'>\n<title>Time and memory of images, as ratios to HotSpot</title>\n\
         <rect width='100%' height='100%' fill='white'/>\n"
    );
    for (x, (name, colour)) in [LEFT, LEFT + 70.0, LEFT + 220.0].into_iter().zip(SERIES) {
        _ = writeln!(svg, "<rect x='{x}' y='8' width='10' height='10' fill='{colour}'/>");
        _ = writeln!(svg, "<text x='{}' y='17'>{name}</text>", x + 15.0);
    }
    let level = LEFT + scale;
    _ = writeln!(svg, "<path d='M{level:.0} {}V{height}' stroke='#999'/>", TOP - 8.0);
    _ = writeln!(
        svg,
        "<text x='{level:.0}' y='{}' text-anchor='middle'>HotSpot = 1; shorter is better</text>",
        TOP - 13.0
    );
    for (index, (name, ratios)) in rows.iter().enumerate() {
        let top = TOP + row_height * index as f64;
        _ = writeln!(svg, "<text x='{}' y='{}' text-anchor='end'>{name}</text>", LEFT - 8.0, top + 2.0 * BAR - 2.0);
        for (place, (ratio, (_, colour))) in ratios.iter().zip(SERIES).enumerate() {
            let (y, width) = (top + BAR * place as f64, ratio * scale);
            _ = writeln!(svg, "<rect x='{LEFT}' y='{y}' width='{width:.0}' height='{}' fill='{colour}'/>", BAR - 1.0);
            _ = writeln!(svg, "<text x='{:.0}' y='{}' font-size='10'>{ratio:.2}</text>", LEFT + width + 4.0, y + 9.0);
        }
    }
    svg + "</svg>\n"
}
