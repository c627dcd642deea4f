//! Layers against the reference engine, on streams that pass, graze and collide.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::detect::VELOCITIES;
use crate::base::Budget;
use crate::base::geometry::Point;
use crate::engine::hashlife::HashLife;
use crate::engine::tests::{advance, named, observe, start};
use crate::engine::{Engine, EngineKind, Job};
use crate::kernel::Isa;
use crate::pattern::{Pattern, Soup};

/// A glider that goes south-east, and a lightweight spaceship that goes east.
const GLIDER: &[(i64, i64)] = &[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const LWSS: &[(i64, i64)] = &[(0, 0), (3, 0), (4, 1), (0, 2), (4, 2), (1, 3), (2, 3), (3, 3), (4, 3)];

/// Two irregular streams at a velocity and against it, of which the second lies `gap` cells to the side.
fn streams(random: &mut ChaCha8Rng, velocity: Point, gap: i64, ships: usize) -> Pattern {
    let is_diagonal = velocity.x != 0 && velocity.y != 0;
    let (ship, slope) = if is_diagonal { (GLIDER, 1) } else { (LWSS, 0) };
    let turn = |x: i64, y: i64| match (velocity.x, velocity.y) {
        (0, _) => Point::new(y, x),
        (_, ..0) => Point::new(x, -y),
        _ => Point::new(x, y),
    };
    let mut cells = Vec::new();
    for (sign, side) in [(1, 0), (-1, gap)] {
        let mut along = 0;
        for _ in 0..ships {
            along += random.random_range(12..40);
            cells.extend(ship.iter().map(|(x, y)| (turn(along + sign * x, slope * along + sign * y + side), 1)));
        }
    }
    Pattern::from_cells(cells)
}

/// HashLife, taking every pattern to have streams at all velocities.
fn layered(job: &Job, pattern: &Pattern) -> HashLife {
    let mut engine = HashLife::start(job, pattern, false).unwrap();
    engine.streams.velocities = VELOCITIES.to_vec();
    engine.next_detection = usize::MAX;
    engine.exponent = 8;
    engine
}

fn agree(standard: EngineKind, job: &Job, pattern: &Pattern, generations: u64, case: &str) {
    let mut expected = start(standard, &job.with_budget(Budget::unlimited()), pattern).unwrap();
    advance(&mut *expected, generations);
    for (isa, threads) in Isa::available().into_iter().flat_map(|isa| [(isa, 1), (isa, 3)]) {
        let mut engine = layered(&Job { isa, ..job.with_threads(threads) }, pattern);
        advance(&mut engine, generations);
        assert!(observe(engine.cells()) == observe(expected.cells()), "{case} on {isa} with {threads} threads");
    }
}

#[test]
fn streams_at_every_distance() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (velocity, gap) in VELOCITIES.into_iter().flat_map(|velocity| (-16..=20).map(move |gap| (velocity, gap))) {
        let pattern = streams(&mut random, velocity, gap, 12);
        agree(EngineKind::Sparse, &named("", "Life"), &pattern, 1024, &format!("{velocity:?}, {gap} apart"));
    }
}

#[test]
fn soups_and_short_streams_under_several_rules() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for (seed, rule) in (0..).zip(["Life", "HighLife", "B3/S2-i34q", "B38/S238"]) {
        let job = named("", rule);
        agree(EngineKind::Reference, &job, &Soup::new(seed, 24, 24).into(), 256, rule);
        agree(EngineKind::Reference, &job, &streams(&mut random, VELOCITIES[seed as usize], 14, 3), 256, rule);
    }
}

#[test]
fn layers_survive_garbage_collection() {
    let pattern = streams(&mut ChaCha8Rng::seed_from_u64(3), VELOCITIES[0], 9, 60);
    agree(EngineKind::Sparse, &named("", "Life").with_budget(Budget::new(600_000)), &pattern, 4096, "collection");
}

#[test]
fn long_streams_are_found_and_then_take_far_fewer_nodes() {
    let job = named("", "Life");
    let mut random = ChaCha8Rng::seed_from_u64(4);
    for velocity in VELOCITIES {
        let pattern = streams(&mut random, velocity, 24, 600);
        let [mut plain, mut chosen] = [(); 2].map(|()| HashLife::start(&job, &pattern, false).unwrap());
        plain.next_detection = usize::MAX;
        advance(&mut plain, 1_u64 << 14);
        advance(&mut chosen, 1_u64 << 14);
        assert!(observe(chosen.cells()) == observe(plain.cells()));
        assert!(4 * chosen.store.bytes_needed() < plain.store.bytes_needed(), "{velocity:?}");
    }
}

#[test]
fn a_soup_is_not_taken_for_streams() {
    let mut engine = HashLife::start(&named("", "Life"), &Pattern::from(Soup::new(1, 200, 200)), false).unwrap();
    advance(&mut engine, 1_u64 << 14);
    assert!(engine.next_detection > super::super::FIRST_DETECTION && !engine.streams.are_present());
}
