//! What a fit changed, as a table and as a picture.

use std::fmt::Write;

use plotters::prelude::{
    BLACK, ChartBuilder, Color, DrawingAreaErrorKind, IntoDrawingArea, LineSeries, PathElement,
    RGBColor, SVGBackend, WHITE,
};
use tilewright::Weights;
use tilewright::search::Selectivity;

use crate::{Curve, Epoch};

/// Each term and search parameter that moved, the largest change first.
pub(crate) fn changes(before: &Weights, after: &Weights) -> String {
    let names: Vec<_> = after.terms.iter().map(|(name, _)| name.clone()).collect();
    let terms = after.terms.iter().zip(before.values_of(&names));
    let terms = terms.map(|((name, new), old)| (name.as_str(), old, *new));
    let search = before.selectivity.values().into_iter().zip(after.selectivity.values());
    let search = Selectivity::PARAMETERS.iter().zip(search);
    let search = search.map(|(parameter, (old, new))| (parameter.name, old as f32, new as f32));

    let mut rows: Vec<_> =
        terms.chain(search).filter(|(_, old, new)| (new - old).abs() > 0.0).collect();
    rows.sort_by(|(_, a, b), (_, c, d)| (d - c).abs().total_cmp(&(b - a).abs()));
    let width = rows.iter().map(|(name, ..)| name.len()).fold("name".len(), usize::max);
    let mut table =
        format!("{:width$} {:>10} {:>10} {:>10}\n", "name", "before", "after", "change");
    for (name, old, new) in rows {
        _ = writeln!(table, "{name:width$} {old:10.2} {new:10.2} {:+10.2}", new - old);
    }
    if before.table != after.table {
        table.push_str("(the learned table)\n");
    }
    table
}

/// The losses as SVG, a panel for each curve.
pub(crate) fn loss_picture(
    curves: &[Curve],
) -> Result<String, DrawingAreaErrorKind<std::io::Error>> {
    type Series = (&'static str, RGBColor, u32, fn(&Epoch) -> f64);
    const SERIES: [Series; 2] = [
        ("training", RGBColor(0, 114, 178), 1, |epoch| epoch.training),
        ("held-out games", RGBColor(213, 94, 0), 3, |epoch| epoch.validation),
    ];
    let mut svg = String::new();
    let page =
        SVGBackend::with_string(&mut svg, (720, 400 * curves.len() as u32)).into_drawing_area();
    page.fill(&WHITE)?;
    for (panel, Curve { name, epochs }) in page.split_evenly((curves.len(), 1)).iter().zip(curves) {
        let losses = || epochs.iter().flat_map(|epoch| [epoch.training, epoch.validation]);
        let (low, high) = (losses().fold(f64::MAX, f64::min), losses().fold(f64::MIN, f64::max));
        let room = 0.05 * (high - low) + 1e-4;
        let mut chart = ChartBuilder::on(panel)
            .caption(format!("Loss of the {name}"), ("sans-serif", 20))
            .margin(15)
            .x_label_area_size(40)
            .y_label_area_size(70)
            .build_cartesian_2d(0..epochs.len().max(2) - 1, low - room..high + room)?;
        chart.configure_mesh().max_light_lines(1).x_desc("epoch").y_desc("mean loss").draw()?;
        for (label, colour, thickness, loss) in SERIES {
            let style = colour.stroke_width(thickness);
            chart
                .draw_series(LineSeries::new(epochs.iter().map(|e| (e.number, loss(e))), style))?
                .label(label)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
        }
        chart.configure_series_labels().background_style(WHITE).border_style(BLACK).draw()?;
    }
    page.present()?;
    drop(page);
    Ok(svg)
}
