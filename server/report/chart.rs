//! A bar chart of one table's differences, as SVG for a page.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::palette::{self, INK, NEUTRAL};
use super::words;
use crate::model::{Table, Verdict};

const MAX_BARS: usize = 40;
const NAME_CHARS: usize = 26;
const ROW_HEIGHT: i32 = 20;
const CHAR_WIDTH: i32 = 7;
const BARS_WIDTH: i32 = 260;
const FIGURES_WIDTH: i32 = 64;

struct Bar<'a> {
    name: &'a str,
    change: f64,
    verdict: Verdict,
}

/// Draws the largest differences, and the geomean with the label `total`. Returns `None` if no row differs.
pub(crate) fn chart(table: &Table, total: &str) -> Result<Option<String>> {
    let rows = table.rows.iter().zip(words::short_names(table));
    let mut bars: Vec<Bar> = rows
        .filter_map(|(row, name)| Some(Bar { name, change: row.delta.change?, verdict: row.delta.verdict }))
        .collect();
    if bars.iter().all(|bar| bar.change == 0.0) {
        return Ok(None);
    }
    bars.sort_by(|a, b| b.change.abs().total_cmp(&a.change.abs()));
    bars.truncate(MAX_BARS);
    bars.sort_by(|a, b| b.change.total_cmp(&a.change));
    bars.extend(table.geomean.change.map(|change| Bar { name: total, change, verdict: table.geomean.verdict }));

    let mut svg = String::new();
    draw(&table.metric_name, &bars, &mut svg)?;
    Ok(Some(svg))
}

fn draw(metric_name: &str, bars: &[Bar], svg: &mut String) -> Result<()> {
    let height = ROW_HEIGHT * bars.len() as i32;
    let longest_name = bars.iter().map(|bar| bar.name.chars().count()).max().unwrap_or(0).min(NAME_CHARS);
    let names_width = CHAR_WIDTH * (longest_name as i32 + 3);
    let width = names_width + BARS_WIDTH + FIGURES_WIDTH;
    let area = SVGBackend::with_string(svg, (width as u32, height as u32)).into_drawing_area();
    let (low, high) = bars.iter().fold((0.0, 0.0), |(low, high), bar| (bar.change.min(low), bar.change.max(high)));
    let mut plot = ChartBuilder::on(&area)
        .margin_left(names_width)
        .margin_right(FIGURES_WIDTH)
        .build_cartesian_2d(low..high, -(bars.len() as f64)..0.0)?;
    let label = ("sans-serif", 15).into_font().color(&INK).pos(Pos::new(HPos::Right, VPos::Center));
    for (bar, index) in bars.iter().zip(0..) {
        let colour = palette::of_verdict(bar.verdict);
        let top = -f64::from(index);
        plot.draw_series([Rectangle::new([(0.0, top - 0.2), (bar.change, top - 0.8)], colour.filled())])?;
        let middle = index * ROW_HEIGHT + ROW_HEIGHT / 2;
        area.draw_text(&last_chars(bar.name), &label, (names_width - 8, middle))?;
        area.draw_text(
            &words::signed_percent(metric_name, Some(bar.change), bar.verdict),
            &label,
            (width - 2, middle),
        )?;
    }
    plot.draw_series([PathElement::new([(0.0, 0.0), (0.0, -(bars.len() as f64))], NEUTRAL)])?;
    Ok(area.present()?)
}

fn last_chars(name: &str) -> String {
    match name.chars().count().saturating_sub(NAME_CHARS) {
        0 => name.into(),
        excess => std::iter::once('…').chain(name.chars().skip(excess + 1)).collect(),
    }
}
