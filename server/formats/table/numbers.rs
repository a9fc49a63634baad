//! Numbers as spreadsheets write them, with either decimal mark and with digits in groups.

use crate::formats::draft::Problem;

/// Marks that only ever group digits.
const SPACERS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}'];

/// The number, if `text` is one with this decimal mark.
fn parse(text: &str, mark: char) -> Option<f64> {
    let text = text.replace('\u{2212}', "-");
    let (whole, fraction) = text.split_once(mark).unwrap_or((&text, ""));
    let groups: Vec<&str> = whole.split(|c| SPACERS.contains(&c) || ",.".contains(c)).collect();
    let leading = groups[0].trim_start_matches(['+', '-']);
    let is_grouped = (1..=3).contains(&leading.len())
        && !leading.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let plain = if fraction.is_empty() { groups.concat() } else { format!("{}.{fraction}", groups.concat()) };
    plain.parse().ok().filter(|number: &f64| number.is_finite() && (groups.len() == 1 || is_grouped))
}

/// How the numbers of one table are to be read.
pub(super) struct Notation {
    /// The decimal mark, or `None` if nothing shows which it is.
    mark: Option<char>,
}

impl Notation {
    /// The first cell that can be read in only one way decides the decimal mark. Without such a cell, the mark is a
    /// comma if semicolons separate the cells, and otherwise a point.
    pub fn of<'t>(cells: impl Iterator<Item = &'t str> + Clone, delimiter: u8) -> Notation {
        let decided = cells.clone().find_map(|cell| match [parse(cell, '.'), parse(cell, ',')] {
            [Some(_), None] => Some('.'),
            [None, Some(_)] => Some(','),
            _ => None,
        });
        let (usual, unusual) = if delimiter == b';' { (',', '.') } else { ('.', ',') };
        let mark = match decided {
            Some(mark) => Some(mark),
            None if cells.clone().any(|cell| cell.contains(unusual)) => None,
            None => Some(usual),
        };
        Notation { mark }
    }

    pub fn read(&self, text: &str) -> Result<f64, Problem> {
        let [point, comma] = ['.', ','].map(|mark| parse(text, mark));
        match (self.mark, point, comma) {
            (_, None, None) => Err(format!("\"{text:.60}\" is no number")),
            (Some('.'), Some(number), _) | (Some(','), _, Some(number)) => Ok(number),
            (None, Some(point), Some(comma)) if point == comma => Ok(point),
            (Some(mark), ..) => {
                Err(format!("\"{text:.60}\" does not have `{mark}` as its decimal mark, as other numbers do"))
            }
            (None, ..) => Err(format!(
                "the mark in \"{text:.60}\" may be decimal or group thousands; save the numbers without groups, with decimal points and commas between them"
            )),
        }
    }
}
