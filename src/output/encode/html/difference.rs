//! A frame as its difference from the frame before. `player/difference.js` reads it.
//!
//! Each colour has a successor, which most of its tiles turn into, so that ageing and fading cost
//! nothing. What is stored is the exclusive or of the frame and that prediction.
//!
//! A frame is these numbers in LEB128: the columns, the offset in x and y, and the successor of each
//! colour from 1 up. Then each span that is not 0 has two: one more than its distance from the span
//! before, and its length and value in one. A 0 ends the frame.

use crate::output::render::{Canvas, Span};

/// Codes `canvas`, whose palette has this many colours. Without `previous` it is a key frame.
pub(super) fn encode(canvas: &Canvas, previous: Option<&Canvas>, colors: usize) -> Vec<u8> {
    let (mut residue, mut successors) = (canvas.tiles.clone(), [0; 256]);
    if let Some(previous) = previous {
        successors = successors_between(&previous.tiles, &canvas.tiles);
        each_nonzero_span(&previous.tiles, |start, length, color| {
            residue[start..][..length].iter_mut().for_each(|tile| *tile ^= successors[usize::from(color)]);
        });
    }
    let (mut bytes, (left, top)) = (Vec::new(), canvas.offset.unwrap_or_default());
    for number in [canvas.columns, left, top].into_iter().chain(successors[1..colors].iter().map(|&next| next.into())) {
        push_number(&mut bytes, number as u64);
    }
    let (values, mut end) = (colors.next_power_of_two() as u64 - 1, 0);
    each_nonzero_span(&residue, |start, length, value| {
        push_number(&mut bytes, (start - end + 1) as u64);
        push_number(&mut bytes, (length as u64 - 1) * values + u64::from(value - 1));
        end = start + length;
    });
    bytes.push(0);
    bytes
}

/// Boyer and Moore's majority vote for each colour. With no majority, any winner is still decoded right.
fn successors_between(before: &[u8], now: &[u8]) -> [u8; 256] {
    let mut votes = [(0, 0_usize); 256];
    each_nonzero_span(before, |start, length, color| {
        let (leader, lead) = &mut votes[usize::from(color)];
        for &tile in &now[start..][..length] {
            *leader = if *lead == 0 { tile } else { *leader };
            *lead = if *leader == tile { *lead + 1 } else { *lead - 1 };
        }
    });
    votes.map(|(leader, _)| leader)
}

/// Visits the start, length and value of each span that is not 0.
fn each_nonzero_span(tiles: &[u8], mut visit: impl FnMut(usize, usize, u8)) {
    let mut start = 0;
    Span::each_in(tiles, |Span { color, length }| {
        if color != 0 {
            visit(start, length as usize, color);
        }
        start += length as usize;
    });
}

#[inline]
fn push_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}
