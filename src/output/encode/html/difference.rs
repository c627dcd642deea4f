//! A frame as its difference from the frame before. `player/recorded/difference.js` reads it.
//!
//! Each colour has a successor, which most of its tiles turn into, so that ageing and fading cost
//! nothing. What is stored is the exclusive or of the frame and that prediction.
//!
//! A frame is these numbers in LEB128: the columns, the offset in x and y, and the successor of each
//! colour from 1 up. Then each run of equal tiles that are not 0 has two numbers. The first is one more than its
//! distance from the run before. The second is `(length - 1) * values + (value - 1)`, where `values` is the greatest
//! value that an exclusive or of two colours can have. A 0 ends the frame.

use crate::output::render::{Canvas, ColorRun};

/// Codes `canvas`, whose palette has this many colours. Without `previous` it is a key frame.
pub(super) fn encode(canvas: &Canvas, previous: Option<&Canvas>, colors: usize) -> Vec<u8> {
    let mut residue = canvas.tiles.clone();
    let mut successors = [0; 256];
    if let Some(previous) = previous {
        successors = successors_between(&previous.tiles, &canvas.tiles);
        each_nonzero_run(&previous.tiles, |start, length, color| {
            residue[start..][..length].iter_mut().for_each(|tile| *tile ^= successors[usize::from(color)]);
        });
    }
    let mut bytes = Vec::new();
    let (left, top) = canvas.offset.unwrap_or_default();
    for number in [canvas.columns, left, top].into_iter().chain(successors[1..colors].iter().map(|&next| next.into())) {
        push_number(&mut bytes, number as u64);
    }
    let values = colors.next_power_of_two() as u64 - 1;
    let mut end = 0;
    each_nonzero_run(&residue, |start, length, value| {
        push_number(&mut bytes, (start - end + 1) as u64);
        push_number(&mut bytes, (length as u64 - 1) * values + u64::from(value - 1));
        end = start + length;
    });
    bytes.push(0);
    bytes
}

/// The colour that most tiles of each colour turn into, found in one pass by Boyer and Moore's majority vote. If there
/// is no majority the winner is arbitrary, which costs bytes but is still decoded correctly.
fn successors_between(before: &[u8], now: &[u8]) -> [u8; 256] {
    let mut votes = [(0, 0_usize); 256];
    each_nonzero_run(before, |start, length, color| {
        let (leader, lead) = &mut votes[usize::from(color)];
        for &tile in &now[start..][..length] {
            *leader = if *lead == 0 { tile } else { *leader };
            *lead = if *leader == tile { *lead + 1 } else { *lead - 1 };
        }
    });
    votes.map(|(leader, _)| leader)
}

/// Visits the start, length and value of each run that is not 0.
fn each_nonzero_run(tiles: &[u8], mut visit: impl FnMut(usize, usize, u8)) {
    let mut start = 0;
    ColorRun::each_in(tiles, |ColorRun { color, length }| {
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
