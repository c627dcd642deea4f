//! A pattern of the kind that self-constructing spaceships have.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

/// Goes south-east.
const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

/// Two irregular streams of so many gliders, side by side and in opposite directions, as Life 1.06.
pub fn passing_gliders(count: usize) -> String {
    let (mut random, mut text) = (ChaCha8Rng::seed_from_u64(1), String::from("#Life 1.06\n"));
    for (sign, lane) in [(1, 0), (-1, 40)] {
        let mut along = 0;
        for _ in 0..count {
            along += random.random_range(12..40);
            text.extend(GLIDER.map(|(x, y)| format!("{} {}\n", along + sign * x, along + sign * y + lane)));
        }
    }
    text
}
