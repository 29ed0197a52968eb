//! Where the parameters went, as a table and as a picture.

use std::fmt::Write;

use plotters::prelude::{
    ChartBuilder, Color, DrawingAreaErrorKind, IntoDrawingArea, LineSeries, SVGBackend, WHITE,
};
use tilewright_engine::{Parameter, Parameters};

use crate::report::{BLUE, ORANGE};

const PANEL_SIZE: (u32, u32) = (320, 190);
const MOST_PANELS: usize = 200;

/// Each tuned parameter before and after, with a mark on those that are undecided.
pub(super) fn changes(before: &[Parameter], after: &Parameters, undecided: &[String]) -> String {
    let width = before.iter().map(|it| it.name.chars().count()).fold("name".len(), usize::max);
    let mut table = format!("{:width$} {:>12} {:>12}\n", "name", "before", "after");
    for old in before {
        let new = after.get(&old.name).unwrap_or(old);
        let mark = if undecided.contains(&old.name) { "  ?" } else { "" };
        _ = writeln!(table, "{:width$} {:>12} {:>12}{mark}", old.name, old.text(), new.text());
    }
    if !undecided.is_empty() {
        table.push_str(
            "\n? The games could not tell its values apart: it matters little, or needs more steps.\n",
        );
    }
    table
}

/// The values by step as SVG, a panel for each parameter.
pub(super) fn paths_picture(
    tuned: &[Parameter],
    path: &[(u64, Vec<f64>)],
    undecided: &[String],
) -> Result<String, DrawingAreaErrorKind<std::io::Error>> {
    let count = tuned.len().min(MOST_PANELS);
    let columns = count.min(if count > 9 { 4 } else { 3 });
    let rows = count.div_ceil(columns);
    let size = (PANEL_SIZE.0 * columns as u32, PANEL_SIZE.1 * rows as u32);
    let steps = path.last().map_or(1, |&(step, _)| step.max(1));

    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    page.fill(&WHITE)?;
    for (place, panel) in page.split_evenly((rows, columns)).iter().take(count).enumerate() {
        let Parameter { name, value: start, .. } = &tuned[place];
        let points = || path.iter().filter_map(|(step, values)| Some((*step, *values.get(place)?)));
        let (low, high) = points()
            .fold((*start, *start), |(low, high), (_, value)| (low.min(value), high.max(value)));
        let room = if high > low { 0.05 * (high - low) } else { 1.0 + 0.05 * high.abs() };
        let (caption, colour) = if undecided.contains(name) {
            (format!("{name} (undecided)"), ORANGE)
        } else {
            (name.clone(), BLUE)
        };
        let mut chart = ChartBuilder::on(panel)
            .caption(caption, ("sans-serif", 16))
            .margin(10)
            .x_label_area_size(30)
            .y_label_area_size(55)
            .build_cartesian_2d(0..steps, low - room..high + room)?;
        chart.configure_mesh().x_labels(5).y_labels(5).max_light_lines(1).x_desc("step").draw()?;
        chart.draw_series(LineSeries::new(points(), colour.stroke_width(2)))?;
    }
    page.present()?;
    drop(page);
    Ok(svg)
}
