//! A series over a range of commits, with its noise band and its changes, as SVG for a page.

use std::collections::HashMap;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::palette::{self, INK, NEUTRAL, QUIET, RULE};
use crate::model::{ChangeKind, Commit, Graph, GraphPoint, Mark, short_hash};

/// The size of a graph among others, and the size of a graph that has the page to itself.
const SMALL_SIZE: (i32, i32) = (420, 180);
const LARGE_SIZE: (i32, i32) = (1100, 380);
const LEFT: i32 = 62;
const RIGHT: i32 = 10;
/// The marks sit above the plot.
const TOP: i32 = 18;
const BOTTOM: i32 = 24;
/// With fewer pixels between two points, they are not drawn as dots.
const DOT_ROOM: i32 = 12;
const LABEL_ROOM: i32 = 130;
const DAY_SECONDS: i64 = 24 * 3600;
/// The commits are labelled by date if they span more than this, and otherwise by hash.
const WEEK_SECONDS: i64 = 7 * DAY_SECONDS;
/// The least height between two labelled values is about this many pixels.
const TICK_ROOM: i32 = 45;
const MAX_TICKS: i32 = 20;
/// The room above and below the values, as a share of their range.
const PADDING: f64 = 0.06;
/// A series is flat if its range is at most this share of its values.
const FLAT_RANGE: f64 = 1e-9;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub(crate) struct Drawing {
    pub svg: String,
    /// The pixel of each of the graph's points.
    pub pixels: Vec<(i32, i32)>,
    pub size: (i32, i32),
    /// The horizontal position of each of the graph's marks.
    pub mark_columns: Vec<i32>,
}

struct Scale {
    size: (i32, i32),
    last_position: usize,
    low: f64,
    high: f64,
}

/// The room above and below a series that never moves. A count gets room for a whole number on each side.
fn flat_room(value: f64, is_relative: bool) -> f64 {
    let room = if is_relative { 0.01 * value.abs().max(1.0) } else { 0.01 * value.abs() };
    if value.fract() == 0.0 && !is_relative { room.max(1.5) } else { room }
}

impl Scale {
    fn of(graph: &Graph, length: usize, size: (i32, i32)) -> Scale {
        let values = graph.points.iter().flat_map(|point| point.band.into_iter().flatten().chain([point.value]));
        let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let magnitude = if graph.is_relative { 1.0 } else { low.abs().max(high.abs()) };
        let is_moving = high - low > FLAT_RANGE * magnitude;
        let room = if is_moving { PADDING * (high - low) } else { flat_room(low, graph.is_relative) };
        Scale { size, last_position: length.saturating_sub(1).max(1), low: low - room, high: high + room }
    }

    fn x(&self, position: usize) -> i32 {
        LEFT + (position as f64 / self.last_position as f64 * f64::from(self.size.0 - LEFT - RIGHT)).round() as i32
    }

    fn y(&self, value: f64) -> i32 {
        let share = ((self.high - value) / (self.high - self.low)).clamp(0.0, 1.0);
        TOP + (share * f64::from(self.floor() - TOP)).round() as i32
    }

    fn floor(&self) -> i32 {
        self.size.1 - BOTTOM
    }

    /// Round values within the range, each with just the digits that tell it from the next.
    fn ticks(&self, is_relative: bool) -> Vec<(f64, String)> {
        let rough = (self.high - self.low) / f64::from(self.size.1 / TICK_ROOM);
        let power = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .map(|factor| factor * power)
            .find(|&step| step >= 0.8 * rough)
            .unwrap_or(10.0 * power);
        let prefixes = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
        let prefix = prefixes.into_iter().find(|(unit, _)| self.high.abs().max(self.low.abs()) >= 10.0 * unit);
        let (unit, suffix) = if is_relative { (0.01, "%") } else { prefix.unwrap_or((1.0, "")) };
        let decimals = (-(step / unit).log10() - 1e-6).ceil().clamp(0.0, 9.0) as usize;
        let values = (0..MAX_TICKS).map(|count| ((self.low / step).ceil() + f64::from(count)) * step);
        values
            .take_while(|&value| value <= self.high)
            .map(|value| (value, format!("{:.decimals$}{suffix}", value / unit + 0.0)))
            .collect()
    }
}

/// Draws `graph`. `length` is the number of commits in its range, and `commits` holds the commits of its points by
/// position.
pub(crate) fn graph(graph: &Graph, length: usize, commits: &HashMap<usize, Commit>, is_alone: bool) -> Result<Drawing> {
    let scale = Scale::of(graph, length, if is_alone { LARGE_SIZE } else { SMALL_SIZE });
    let pixels = Vec::from_iter(graph.points.iter().map(|point| (scale.x(point.position), scale.y(point.value))));
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (scale.size.0 as u32, scale.size.1 as u32)).into_drawing_area();
        draw_axes(&area, &scale, graph, commits)?;
        draw_band(&area, &scale, &graph.points)?;
        for mark in graph.marks.iter().rev() {
            draw_mark(&area, &scale, mark)?;
        }
        area.draw(&PathElement::new(pixels.clone(), INK))?;
        if pixels.len() as i32 * DOT_ROOM <= scale.size.0 {
            for &pixel in &pixels {
                area.draw(&Circle::new(pixel, 2, INK.filled()))?;
            }
        }
        area.present()?;
    }
    let mark_columns = graph.marks.iter().map(|mark| scale.x(mark.positions[1])).collect();
    Ok(Drawing { svg, pixels, size: scale.size, mark_columns })
}

fn draw_axes(area: &Area, scale: &Scale, graph: &Graph, commits: &HashMap<usize, Commit>) -> Result<()> {
    let style = |side| ("sans-serif", 14).into_font().color(&QUIET).pos(Pos::new(side, VPos::Center));
    for (value, label) in scale.ticks(graph.is_relative) {
        let y = scale.y(value);
        area.draw(&PathElement::new([(LEFT, y), (scale.size.0 - RIGHT, y)], RULE))?;
        area.draw_text(&label, &style(HPos::Right), (LEFT - 6, y))?;
    }
    let commit = |point: &GraphPoint| commits.get(&point.position);
    let [start, end] = [graph.points.first(), graph.points.last()].map(|point| commit(point?)?.time);
    let spans_days = start.zip(end).is_some_and(|(start, end)| end.as_second() - start.as_second() > WEEK_SECONDS);
    let mut next = 0;
    for (x, commit) in graph.points.iter().filter_map(|point| Some((scale.x(point.position), commit(point)?))) {
        if x >= next && x + LABEL_ROOM / 2 <= scale.size.0 {
            let label = match commit.time {
                Some(time) if spans_days => time.strftime("%Y-%m-%d").to_string(),
                _ => format!("{:.10}", short_hash(&commit.hash)),
            };
            area.draw(&PathElement::new([(x, scale.floor()), (x, scale.floor() + 4)], NEUTRAL))?;
            area.draw_text(&label, &style(HPos::Center), (x, scale.floor() + 14))?;
            next = x + LABEL_ROOM - 20;
        }
    }
    Ok(area.draw(&PathElement::new([(LEFT, scale.floor()), (scale.size.0 - RIGHT, scale.floor())], NEUTRAL))?)
}

fn draw_band(area: &Area, scale: &Scale, points: &[GraphPoint]) -> Result<()> {
    for stretch in points.split(|point| point.band.is_none()).filter(|stretch| stretch.len() > 1) {
        let edge = |side: usize| {
            let corners =
                stretch.iter().filter_map(move |point| Some((scale.x(point.position), scale.y(point.band?[side]))));
            // The band is mostly level, and a level edge needs only its two ends.
            let corners = Vec::from_iter(corners);
            Vec::from_iter(corners.chunk_by(|a, b| a.1 == b.1).flat_map(|level| [level[0], level[level.len() - 1]]))
        };
        let outline = Vec::from_iter(edge(0).into_iter().chain(edge(1).into_iter().rev()));
        area.draw(&Polygon::new(outline, NEUTRAL.mix(0.3)))?;
    }
    Ok(())
}

/// A triangle that points the way the value went, a bar for a drift, or a square for a new setup.
fn draw_mark(area: &Area, scale: &Scale, mark: &Mark) -> Result<()> {
    let colour = palette::of_verdict(mark.verdict);
    let [start, x] = mark.positions.map(|position| scale.x(position));
    area.draw(&PathElement::new([(x, TOP - 4), (x, scale.floor())], colour.mix(0.45)))?;
    if mark.kind == ChangeKind::Setup {
        return Ok(area.draw(&Rectangle::new([(x - 4, 4), (x + 4, 12)], colour.filled()))?);
    }
    if mark.kind == ChangeKind::Drift {
        area.draw(&Rectangle::new([(start, 7), (x, 9)], colour.filled()))?;
    }
    let (tip, base) = if mark.has_risen { (3, 12) } else { (13, 4) };
    Ok(area.draw(&Polygon::new([(x - 5, base), (x + 5, base), (x, tip)], colour))?)
}
