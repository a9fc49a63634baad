//! The charts' colours. `static/style.css` finds them by their values, to give a chart the page's theme.

use plotters::style::RGBColor;

use crate::model::Verdict;

pub(super) const INK: RGBColor = RGBColor(0x20, 0x24, 0x28);
pub(super) const QUIET: RGBColor = RGBColor(0x5D, 0x67, 0x72);
pub(super) const NEUTRAL: RGBColor = RGBColor(0x9A, 0xA3, 0xAD);
pub(super) const RULE: RGBColor = RGBColor(0xDD, 0xE1, 0xE6);

pub(super) fn of_verdict(verdict: Verdict) -> RGBColor {
    match verdict {
        Verdict::Regressed => RGBColor(0xB4, 0x23, 0x18),
        Verdict::Improved => RGBColor(0x11, 0x73, 0x3B),
        Verdict::Changed => RGBColor(0x1F, 0x5F, 0xBF),
        Verdict::Unchanged | Verdict::Unknown => NEUTRAL,
    }
}
