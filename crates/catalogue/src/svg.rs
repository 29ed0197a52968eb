//! Drawing a scene. Notebooks, the page to play on and replays all show these pictures.

use std::fmt::Write;

use html_escape::encode_text;

use crate::{Grid, Marks, Paint, Scene, Spot};

/// The side of a cell, in the picture's units.
const CELL: usize = 10;
/// Room for labels, above and to the left of a board.
const MARGIN: usize = 10;
const PIXELS_PER_UNIT: f32 = 2.6;

const TILE: &str = "m-4.5-4.5h9v9h-9z";
const RING: &str = "m-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0";
const SLASHES: &str = "m-3.5 0l3.5-3.5m-3.5 7l7-7m-3.5 7l3.5-3.5";

impl Scene {
    /// The picture. Each board is a group of the class `board`, with ten units to a cell.
    pub fn svg(&self, marks: &Marks) -> String {
        let Some(first) = self.grids.first() else { return text_svg("") };
        let pitch = first.columns.len() * CELL + MARGIN + 4;
        let top = if first.title.is_empty() { MARGIN } else { 2 * MARGIN };
        let (width, height) = (pitch * self.grids.len(), top + first.rows.len() * CELL + 4);
        let mut svg = opening(width, height, PIXELS_PER_UNIT);
        _ = write!(svg, r##"<rect width="{width}" height="{height}" rx="3" fill="#faf8f3"/>"##);
        for (index, grid) in self.grids.iter().enumerate() {
            let left = index * pitch + MARGIN;
            _ = write!(svg, r#"<g class="board" transform="translate({left} {top})">"#);
            draw_frame(&mut svg, grid);
            self.draw_tiles(&mut svg, grid);
            draw_marks(&mut svg, marks, index as u8);
            svg.push_str("</g>");
        }
        svg + "</svg>"
    }

    fn draw_tiles(&self, svg: &mut String, grid: &Grid) {
        for (tile, paint) in (1..).zip(self.paints) {
            let indices = (0..grid.tiles.len()).filter(|&index| grid.tiles[index] == tile);
            paint.draw(svg, &indices.map(|index| grid.spot(index)).collect::<Vec<_>>());
        }
    }
}

impl Paint {
    /// A picture of one tile.
    pub fn swatch(&self) -> String {
        let mut svg = opening(CELL, CELL, 1.8);
        self.draw(&mut svg, &[Spot::at(0, 0)]);
        svg + "</svg>"
    }

    fn draw(&self, svg: &mut String, spots: &[Spot]) {
        let Self { fill, ink, emblem } = self;
        let style = format!(r##"fill="{fill}" stroke="#0005" stroke-width=".4""##);
        stamp(svg, &style, TILE, spots);
        stamp(svg, &format!(r#"fill="{ink}""#), emblem, spots);
    }
}

/// A text diagram as a picture.
pub fn text_svg(diagram: &str) -> String {
    let longest = diagram.lines().map(|line| line.chars().count()).max().unwrap_or_default();
    let (width, height) = (5 * longest + 2 * MARGIN, CELL * diagram.lines().count() + MARGIN);
    let mut svg = opening(width, height, PIXELS_PER_UNIT);
    _ = write!(svg, r##"<rect width="{width}" height="{height}" rx="3" fill="#faf8f3"/>"##);
    svg.push_str(r#"<g font-family="monospace" font-size="8" text-anchor="start">"#);
    for (row, line) in (1..).zip(diagram.lines().map(encode_text)) {
        let y = row * CELL + 2;
        _ = write!(svg, r#"<text x="{MARGIN}" y="{y}" style="white-space:pre">{line}</text>"#);
    }
    svg + "</g></svg>"
}

fn opening(width: usize, height: usize, scale: f32) -> String {
    let [across, down] = [width, height].map(|units| (units as f32 * scale).round());
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" \
         width=\"{across}\" height=\"{down}\" font-family=\"sans-serif\" text-anchor=\"middle\">"
    )
}

/// The empty board and its labels.
fn draw_frame(svg: &mut String, grid: &Grid) {
    let (width, height) = (grid.columns.len() * CELL, grid.rows.len() * CELL);
    _ = write!(
        svg,
        r##"<path fill="#dedad0" stroke="#faf8f3" stroke-width=".7" d="M0 0H{width}V{height}H0z"##
    );
    (1..grid.rows.len()).for_each(|row| _ = write!(svg, "M0 {}H{width}", row * CELL));
    (1..grid.columns.len()).for_each(|column| _ = write!(svg, "M{} 0V{height}", column * CELL));
    svg.push_str(r##""/><g font-size="4" fill="#66625a">"##);
    for (index, label) in grid.columns.iter().map(encode_text).enumerate() {
        _ = write!(svg, r#"<text x="{}" y="-2.5">{label}</text>"#, index * CELL + 5);
    }
    for (index, label) in grid.rows.iter().map(encode_text).enumerate() {
        _ = write!(svg, r#"<text x="-4.5" y="{}.5">{label}</text>"#, index * CELL + 6);
    }
    _ = write!(
        svg,
        r#"<text x="{}" y="-11" font-size="6">{}</text></g>"#,
        width / 2,
        encode_text(&grid.title)
    );
    stamp(svg, r##"fill="none" stroke="#8a857a""##, RING, &grid.starts);
}

fn draw_marks(svg: &mut String, marks: &Marks, board: u8) {
    let here = |spots: &[Spot]| -> Vec<_> {
        spots.iter().copied().filter(|spot| spot.board == board).collect()
    };
    let cleared = r##"class="cleared" fill="none" stroke="#7a5800" stroke-width=".6""##;
    stamp(svg, cleared, SLASHES, &here(&marks.cleared));
    let placed = here(&marks.placed);
    stamp(svg, r##"fill="none" stroke="#111" stroke-width="1.7""##, TILE, &placed);
    stamp(svg, r##"class="placed" fill="none" stroke="#ffe45c" stroke-width=".8""##, TILE, &placed);
}

/// One path that has `figure` in the middle of each of the cells.
fn stamp(svg: &mut String, style: &str, figure: &str, spots: &[Spot]) {
    if spots.is_empty() {
        return;
    }
    _ = write!(svg, r#"<path {style} d=""#);
    for spot in spots {
        let [x, y] = [spot.column, spot.row].map(|place| usize::from(place) * CELL + CELL / 2);
        _ = write!(svg, "M{x} {y}{figure}");
    }
    svg.push_str(r#""/>"#);
}
