//! The chart of speed against error.

use std::path::Path;

use oxclc::Type;
use plotters::prelude::*;

use crate::Outcome;

/// A library's largest error in ULP, and its speed beside the fastest peer of 1 ULP.
pub struct Point {
    pub name: &'static str,
    pub error: f64,
    pub speed: f64,
}

pub fn draw(path: &Path, panels: &[(Type, Vec<Point>)]) -> Outcome {
    let sheet = SVGBackend::new(path, (900, 380)).into_drawing_area();
    sheet.fill(&WHITE)?;
    for ((ty, points), area) in panels.iter().zip(sheet.split_evenly((1, panels.len()))) {
        let largest = |of: fn(&Point) -> f64| points.iter().map(of).fold(1.0, f64::max);
        let mut chart = ChartBuilder::on(&area)
            .caption(ty.to_string(), ("sans-serif", 20))
            .margin(12)
            .x_label_area_size(40)
            .y_label_area_size(45)
            .build_cartesian_2d(
                (0.5..3.0 * largest(|point| point.error)).log_scale().base(2.0),
                0.0..1.15 * largest(|point| point.speed),
            )?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .label_style(("sans-serif", 14))
            .x_desc("largest error on the ordinary ranges, in ULP")
            .y_desc("speed; the fastest of MKL, SVML-HA and SLEEF is 1")
            .draw()?;
        chart.draw_series(points.iter().map(|Point { name, error, speed }| {
            let colour = if name.starts_with("oxclc") { RED } else { BLUE };
            EmptyElement::at((*error, *speed))
                + Circle::new((0, 0), 4, colour.filled())
                + Text::new(*name, (8, -6), ("sans-serif", 15))
        }))?;
    }
    Ok(sheet.present()?)
}
