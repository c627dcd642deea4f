//! Golly's notation for boards: what follows the colon in `B3/S23:T30+5,20`.

use std::str::FromStr;

use super::topology::{EdgePair, Joins, Topology};
use crate::base::geometry::{MAX_SIDE, Point};
use crate::base::{Error, Result};

const EXAMPLES: &str = "write it like P30,20 (plane), T30,20 (torus), K30*,20 (Klein bottle), C30,20 (cross-surface) \
                        or S30 (sphere)";

/// What a suffix says about the width or the height, as in `30*+1`.
#[derive(Clone, Copy)]
struct Side {
    length: i64,
    twisted: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let (length, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let length = match length.parse() {
            Ok(length @ ..=MAX_SIDE) => length,
            _ if length.is_empty() => 0,
            _ => return Err("a side can be at most 2^60 cells long; 0 makes it infinite"),
        };
        let (twisted, rest) = rest.strip_prefix('*').map_or((false, rest), |rest| (true, rest));
        let shift = match rest {
            "" => 0,
            _ if rest.starts_with(['+', '-']) => rest.parse().map_err(|_| EXAMPLES)?,
            _ => return Err(EXAMPLES),
        };
        Ok(Self { length, twisted, shift })
    }
}

impl Topology {
    /// The board as Golly writes it, or `None` if Golly has no name for it.
    pub(super) fn to_suffix(self) -> Option<String> {
        let Self { joins, width, height } = self;
        let signed = |shift: i64| if shift == 0 { String::new() } else { format!("{shift:+}") };
        Some(match joins {
            Joins::Plane if (width, height) == (0, 0) => return None,
            Joins::Plane => format!("P{width},{height}"),
            Joins::Torus { shift } => format!("T{width}{},{height}{}", signed(shift.x), signed(shift.y)),
            _ if width == 0 || height == 0 => return None,
            Joins::Klein { twisted, shifted } => match twisted {
                EdgePair::TopAndBottom => format!("K{width}*{},{height}", signed(shifted.into())),
                EdgePair::LeftAndRight => format!("K{width},{height}*{}", signed(shifted.into())),
            },
            Joins::Cross => format!("C{width},{height}"),
            Joins::Sphere => format!("S{width}"),
        })
    }
}

impl FromStr for Topology {
    type Err = Error;

    fn from_str(suffix: &str) -> Result<Self> {
        let compact: String = suffix.split_whitespace().collect();
        parse(&compact).map_err(|cause| Error::input(format!("cannot read the board {suffix:?}: {cause}")))
    }
}

fn parse(suffix: &str) -> Result<Topology, &'static str> {
    let mut characters = suffix.chars();
    let Some(letter) = characters.next() else { return Ok(Topology::unbounded()) };
    let (width, height) = characters.as_str().split_once(',').unwrap_or((characters.as_str(), ""));
    let width = Side::parse(width)?;
    let height = if height.is_empty() { Side { twisted: false, shift: 0, ..width } } else { Side::parse(height)? };
    let joins = joins(letter.to_ascii_uppercase(), width, height)?;
    Ok(Topology::new(joins, width.length as u64, height.length as u64))
}

fn joins(letter: char, width: Side, height: Side) -> Result<Joins, &'static str> {
    let infinite = width.length == 0 || height.length == 0;
    let shifted = width.shift != 0 || height.shift != 0;
    match letter {
        'P' | 'T' | 'C' | 'S' if width.twisted || height.twisted => Err("only a Klein bottle (K) takes a *"),
        'P' | 'C' | 'S' if shifted => Err("only a torus (T) or a Klein bottle (K) takes a shift"),
        'K' | 'C' | 'S' if infinite => Err("only a plane (P) or a torus (T) can have an infinite side"),
        'T' if shifted && infinite => Err("a torus with an infinite side takes no shift"),
        'T' if width.shift != 0 && height.shift != 0 => Err("only one side of a torus can be shifted"),
        'S' if width.length != height.length => Err("a sphere is square, so give one side, as in S30"),
        'P' => Ok(Joins::Plane),
        'T' => {
            let [x, y] = [width, height].map(|side| side.shift.checked_rem(side.length).unwrap_or(0));
            Ok(Joins::Torus { shift: Point::new(x, y) })
        }
        'K' => klein(width, height),
        'C' => Ok(Joins::Cross),
        'S' => Ok(Joins::Sphere),
        _ => Err(EXAMPLES),
    }
}

fn klein(width: Side, height: Side) -> Result<Joins, &'static str> {
    // Without a *, Golly twists the left and right edges.
    let (twisted, side, other) =
        if width.twisted { (EdgePair::TopAndBottom, width, height) } else { (EdgePair::LeftAndRight, height, width) };
    if other.twisted {
        return Err("a Klein bottle has one *; the board with two twists is the cross-surface (C)");
    }
    if other.shift % other.length != 0 {
        return Err("a Klein bottle can be shifted only on the side with the *");
    }
    // Golly takes every shift of an even side for 1, and drops that of an odd side.
    Ok(Joins::Klein { twisted, shifted: side.length % 2 == 0 && side.shift % side.length != 0 })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::ErrorKind;
    use crate::board::Board;

    #[test]
    fn suffixes_are_written_back_as_golly_writes_them() {
        for (typed, canonical) in [
            ("t30", "T30,30"),
            ("T30+5", "T30+5,30"),
            (" T 30, 20 ", "T30,20"),
            ("T,20", "T0,20"),
            ("T30-35,20", "T30-5,20"),
            ("T30,20+20", "T30,20"),
            ("K30,20", "K30,20*"),
            ("K30*-2,20", "K30*+1,20"),
            ("K31*+1,20", "K31*,20"),
            ("S7,7", "S7"),
            ("P1152921504606846976,1", "P1152921504606846976,1"),
        ] {
            assert_eq!(typed.parse::<Topology>().unwrap().suffix().as_deref(), Some(canonical));
        }
        for typed in ["", "T", "P0,0"] {
            assert_eq!(typed.parse::<Topology>().unwrap(), Topology::unbounded());
        }
    }

    #[test]
    fn impossible_boards_are_refused() {
        // A suffix that cannot be read at all is answered with examples.
        for typed in ["Q30,20", "30,20", "T30x20", "T30,20,10", "T30+,20", "é"] {
            assert_eq!(parse(typed), Err(EXAMPLES), "{typed}");
        }
        // Each of these is one change away from a board that exists.
        for (typed, possible) in [
            ("T-30,20", "T30,20"),
            ("T1152921504606846977,1", "T1152921504606846976,1"),
            ("T99999999999999999999999", "T99"),
            ("T30*,20", "K30*,20"),
            ("P30+1,20", "T30+1,20"),
            ("T30+1,20+1", "T30,20+1"),
            ("K30*,20*", "K30,20*"),
            ("K30*,20+1", "K30*+1,20"),
            ("C0,20", "C30,20"),
            ("S30,20", "S30,30"),
        ] {
            assert!(parse(typed).is_err_and(|cause| cause != EXAMPLES), "{typed}");
            assert!(parse(possible).is_ok(), "{possible}");
            let error = typed.parse::<Topology>().unwrap_err();
            assert!(error.kind() == ErrorKind::Input && error.to_string().contains(typed), "{error}");
        }
    }

    #[test]
    fn two_twists_are_answered_with_the_board_that_has_them() {
        assert!(parse("K30*,20*").is_err_and(|cause| cause.contains("cross-surface")));
    }
}
