//! What a fit changed, as a table and as a picture.

use std::fmt::Write;

use plotters::prelude::{
    BLACK, ChartBuilder, Circle, Color, DrawingAreaErrorKind, IntoDrawingArea, LineSeries,
    PathElement, RGBColor, SVGBackend, WHITE,
};
use serde::{Deserialize, Serialize};
use tilewright_engine::Weights;
use tilewright_engine::search::Selectivity;
use tilewright_engine::search::tree::TreeParameters;

use crate::fit::{Curve, Epoch};

pub(crate) const BLUE: RGBColor = RGBColor(0, 114, 178);
pub(crate) const ORANGE: RGBColor = RGBColor(213, 94, 0);

/// Each term and search parameter that moved, the largest change first.
pub(crate) fn changes(before: &Weights, after: &Weights) -> String {
    let names: Vec<_> = after.terms.iter().map(|(name, _)| name.clone()).collect();
    let terms = after.terms.iter().zip(before.values_of(&names));
    let terms = terms.map(|((name, new), old)| (name.as_str(), old, *new));
    let values = |weights: &Weights| [weights.selectivity.values(), weights.tree.values()].concat();
    let search = values(before).into_iter().zip(values(after));
    let search = Selectivity::PARAMETERS.iter().chain(TreeParameters::PARAMETERS).zip(search);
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
        ("training", BLUE, 1, |epoch| epoch.training),
        ("held-out games", ORANGE, 3, |epoch| epoch.validation),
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

/// A generation's gating match.
#[derive(Serialize, Deserialize)]
pub(crate) struct Gate {
    pub version: u32,
    pub generation: u32,
    /// Against the best before it.
    pub elo: f64,
    /// Half the width of its 95% interval.
    pub error: Option<f64>,
    pub passed: bool,
}

/// The generations' Elo as SVG: each with the error of its own match, and a line through the best.
pub(crate) fn elo_picture(gates: &[Gate]) -> Result<String, DrawingAreaErrorKind<std::io::Error>> {
    let (mut best, mut points) = (vec![(0, 0.0)], Vec::new());
    for gate in gates {
        let before = best[best.len() - 1].1;
        let elo = before + gate.elo;
        points.push((gate, elo, gate.error.unwrap_or_default().min(1_000.0)));
        best.push((gate.generation, if gate.passed { elo } else { before }));
    }
    let low = points.iter().fold(-10.0, |low, (_, elo, error)| (elo - error).min(low));
    let high = points.iter().fold(10.0, |high, (_, elo, error)| (elo + error).max(high));

    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (720, 400)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .caption("Elo above the start; orange failed its gate", ("sans-serif", 20))
        .margin(15)
        .x_label_area_size(40)
        .y_label_area_size(70)
        .build_cartesian_2d(0..best[best.len() - 1].0 + 1, low..high)?;
    chart.configure_mesh().max_light_lines(1).x_desc("generation").y_desc("Elo").draw()?;
    chart.draw_series(LineSeries::new(best, BLUE.stroke_width(2)))?;
    for (&Gate { generation, passed, .. }, elo, error) in points {
        let colour = if passed { BLUE } else { ORANGE };
        let bar = [(generation, elo - error), (generation, elo + error)];
        chart.draw_series([PathElement::new(bar, colour)])?;
        chart.draw_series([Circle::new((generation, elo), 4, colour.filled())])?;
    }
    page.present()?;
    drop((chart, page));
    Ok(svg)
}
