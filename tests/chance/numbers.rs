//! The random numbers stay as they are, and look independent.
//!
//! The seeds are fixed, so these tests always give the same result. Each bound is five standard deviations.

use life::{Count, Run};

const SIDE: usize = 512;

/// One event of one generation, on the boards of a batch.
#[derive(Clone)]
struct Draw {
    is_noise: bool,
    chance: f64,
    seed: u64,
    generation: Count,
}

impl Draw {
    fn noise(chance: f64) -> Self {
        Self { is_noise: true, chance, seed: 1, generation: Count::ZERO }
    }

    /// A 1 for each cell that the event happens to. The boards start empty, and their rule is one under which a cell comes
    /// alive exactly then.
    fn hits(&self, width: usize, height: usize, boards: usize) -> Vec<u8> {
        let run = Run::builder().size(width as u64, height as u64).seed(self.seed);
        let run = if self.is_noise { run.noise(self.chance) } else { run.rule("B0/S").synchrony(self.chance) };
        let stepper = run.array_stepper().unwrap().at_generation(&self.generation);
        let mut hits = vec![9; width * height * boards];
        stepper.step(&vec![0; hits.len()], &mut hits, 1).unwrap();
        hits
    }

    fn square(&self) -> Vec<u8> {
        self.hits(SIDE, SIDE, 1)
    }
}

fn count(hits: &[u8]) -> usize {
    hits.iter().map(|&hit| usize::from(hit)).sum()
}

#[track_caller]
fn assert_likely(successes: usize, trials: usize, chance: f64, what: &str) {
    let expected = trials as f64 * chance;
    let deviations = (successes as f64 - expected) / (expected * (1.0 - chance)).sqrt();
    assert!(deviations.abs() < 5.0, "{what}: {successes} of {trials} is {deviations:.1} deviations from {chance}");
}

#[track_caller]
fn assert_uncorrelated(first: &[u8], second: &[u8], chance: f64, what: &str) {
    let values = [-chance, 1.0 - chance];
    let products = first.iter().zip(second).map(|(&a, &b)| values[usize::from(a)] * values[usize::from(b)]);
    let pairs = products.len() as f64;
    let deviations = products.sum::<f64>() / (chance * (1.0 - chance) * pairs.sqrt());
    assert!(deviations.abs() < 5.0, "{what} at {chance}: the correlation is {deviations:.1} deviations");
}

#[test]
fn the_numbers_are_pinned() {
    for case in include_str!("../fixtures/chance.txt").split("\n\n").skip(1) {
        let (heading, rows) = case.split_once('\n').unwrap();
        let [event, chance, seed, board, generation] = heading.split(' ').collect::<Vec<_>>()[..] else { panic!() };
        let draw = Draw {
            is_noise: event == "noise",
            chance: chance.parse().unwrap(),
            seed: seed.parse().unwrap(),
            generation: generation.parse().unwrap(),
        };
        let board: usize = board.parse().unwrap();
        let pinned: Vec<_> = rows.lines().flat_map(str::bytes).map(|mark| u8::from(mark == b'o')).collect();
        assert_eq!(draw.hits(130, 3, board + 1)[board * 130 * 3..], pinned, "{heading}");
    }
}

#[test]
fn events_are_as_common_as_their_chance() {
    for is_noise in [true, false] {
        for chance in [0.5, 0.3, 0.91, 0.999, 1e-3, 1e-5] {
            let hits = Draw { is_noise, ..Draw::noise(chance) }.hits(2048, 2048, 2);
            assert_likely(count(&hits), hits.len(), chance, "all cells");
        }
        assert_eq!(count(&Draw { is_noise, ..Draw::noise(0.0) }.square()), 0);
        assert_eq!(count(&Draw { is_noise, ..Draw::noise(1.0) }.square()), SIDE * SIDE);
    }
}

/// Under a rule that changes nothing, the population counts the flips. A chance that was rounded to 2^-24 or coarser would
/// be far off here.
#[test]
fn a_tiny_chance_is_honoured() {
    let run = Run::builder().rule("B/S012345678").size(2048, 2048).density(0.0).seed(1).noise(2e-8);
    let mut simulation = run.simulation().unwrap();
    simulation.advance(2500).unwrap();
    let flips = simulation.snapshot().population().to_u64().unwrap();
    assert_likely(flips as usize, 2048 * 2048 * 2500, 2e-8, "all cells");
}

#[test]
fn no_row_or_column_is_favoured() {
    let hits = Draw::noise(0.3).hits(SIDE, SIDE, 8);
    for line in 0..SIDE {
        let in_column = hits.iter().skip(line).step_by(SIDE).map(|&hit| usize::from(hit)).sum();
        assert_likely(in_column, 8 * SIDE, 0.3, &format!("column {line}"));
        let in_row = hits.chunks(SIDE).skip(line).step_by(SIDE).map(count).sum();
        assert_likely(in_row, 8 * SIDE, 0.3, &format!("row {line}"));
    }
}

#[test]
fn neighbours_are_uncorrelated() {
    for chance in [0.5, 0.3, 0.03] {
        let hits = Draw::noise(chance).square();
        // These distances reach across a word, into the next words, and to the same places in other rows.
        for down in [0, 1, 2, 64] {
            for right in (0..=66).chain([128, SIDE - 64, SIDE - 1]).filter(|right| down + right > 0) {
                assert_uncorrelated(
                    &hits,
                    &hits[down * SIDE + right..],
                    chance,
                    &format!("{right} right, {down} down"),
                );
            }
        }
    }
}

/// Pairs say nothing of larger groups, so this looks at whole neighbourhoods.
#[test]
fn every_square_of_three_by_three_is_equally_common() {
    let hits = Draw::noise(0.5).hits(3 * SIDE, 3 * SIDE, 1);
    let mut counts = [0; 512];
    for rows in hits.chunks(9 * SIDE) {
        for left in (0..3 * SIDE).step_by(3) {
            let cells = rows.chunks(3 * SIDE).flat_map(|row| &row[left..left + 3]);
            counts[cells.fold(0, |square, &hit| square << 1 | usize::from(hit))] += 1;
        }
    }
    let expected = (SIDE * SIDE / 512) as f64;
    let chi_squared: f64 = counts.iter().map(|&count| (f64::from(count) - expected).powi(2) / expected).sum();
    assert!((chi_squared - 511.0).abs() < 5.0 * (2.0 * 511.0_f64).sqrt(), "{chi_squared}");
}

#[test]
fn generations_seeds_boards_and_events_are_uncorrelated() {
    for chance in [0.5, 0.3, 0.03] {
        let first = Draw::noise(chance);
        let mut draws = vec![("the other event".to_owned(), Draw { is_noise: false, ..first.clone() }.square())];
        for step in [1, 2, 3, 1 << 32] {
            draws.push((format!("seed + {step}"), Draw { seed: first.seed + step, ..first.clone() }.square()));
            draws.push((format!("generation {step}"), Draw { generation: step.into(), ..first.clone() }.square()));
        }
        let boards = first.hits(SIDE, SIDE, 3);
        draws.extend(boards.chunks(SIDE * SIDE).zip(0..).map(|(hits, n)| (format!("board {n}"), hits.to_vec())));
        for (n, (name, hits)) in draws.iter().enumerate() {
            for (other_name, other) in &draws[..n] {
                // One draw must not be another that has moved by a cell, a word or a row, either.
                for shift in [0, 1, 64, SIDE] {
                    let what = format!("{name} and {other_name}, {shift} apart");
                    assert_uncorrelated(hits, &other[shift..], chance, &what);
                    assert_uncorrelated(&hits[shift..], other, chance, &what);
                }
            }
        }
    }
}

#[test]
fn what_happens_at_one_chance_happens_at_a_higher_one() {
    let [rare, common] = [0.1, 0.1001].map(|chance| Draw::noise(chance).square());
    assert!(rare != common && rare.iter().zip(&common).all(|(rare, common)| rare <= common));
}
