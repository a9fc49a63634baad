//! Lays out a differential flame graph, which a template then draws as SVG.
//!
//! A frame's width is its share of the *difference*, not of all instructions, since a regression of 1% would otherwise be
//! too narrow to see. The graphs of the crate `inferno` are not used, because they need inline scripts and styles.

use super::words::{grouped, signed};
use crate::analysis::profile::Frame;

pub(crate) const WIDTH: f64 = 1200.0;
pub(crate) const ROW_HEIGHT: usize = 20;
const CHAR_WIDTH: f64 = 7.3;
const LEAST_WIDTH: f64 = 3.0;
const LEAST_LABEL_CHARS: usize = 5;

pub(crate) struct FlameBox {
    pub x: f64,
    pub y: usize,
    pub width: f64,
    /// As much of the gain and the name as fits.
    pub label: String,
    pub title: String,
    pub has_gained: bool,
    /// Whether most of the difference is in the function itself, and not in the frames below it.
    pub is_own: bool,
}

/// Callers are above their callees. There are no boxes if nothing differs.
pub(crate) fn layout(root: &Frame) -> Vec<FlameBox> {
    let mut boxes = Vec::new();
    if root.width > 0.0 {
        place(root, 0.0, 0, WIDTH / root.width, &mut boxes);
    }
    boxes
}

fn place(frame: &Frame, x: f64, y: usize, scale: f64, boxes: &mut Vec<FlameBox>) {
    let width = frame.width * scale;
    let [from, to] = frame.instructions;
    let gain = signed((to - from).round() as i128);
    boxes.push(FlameBox {
        x,
        y,
        width,
        label: label(&frame.name, &gain, ((width / CHAR_WIDTH) as usize).saturating_sub(1)),
        title: format!("{}\n{} → {} ({gain})", frame.name, grouped(from, 0), grouped(to, 0)),
        has_gained: to > from,
        is_own: frame.children.iter().map(|child| child.width).sum::<f64>() < frame.width / 2.0,
    });
    let mut child_x = x;
    for child in frame.children.iter().take_while(|child| child.width * scale >= LEAST_WIDTH) {
        place(child, child_x, y + ROW_HEIGHT, scale, boxes);
        child_x += child.width * scale;
    }
}

/// A name that is too long keeps the end of what comes before its parameters, which is the function's own name.
fn label(name: &str, gain: &str, room: usize) -> String {
    let whole = format!("{gain} {name}");
    if whole.chars().count() <= room {
        return whole;
    }
    if room < LEAST_LABEL_CHARS {
        return String::new();
    }
    let stem = Vec::from_iter(name.split('(').next().filter(|stem| !stem.is_empty()).unwrap_or(name).chars());
    let sign = &gain[..1];
    match stem.len().checked_sub(room - "+ ".len()) {
        Some(excess @ 1..) => format!("{sign} …{}", String::from_iter(&stem[excess + 1..])),
        _ => format!("{sign} {}", String::from_iter(stem)),
    }
}
