//! Every store, instruction set and thread count against the reference engine.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::ArrayStepper;
use crate::base::{Cause, Count};
use crate::engine::tests::{BIRTH_ON_ZERO, RULES, advance, named, start};
use crate::engine::{EngineKind, Job};
use crate::kernel::Isa;
use crate::pattern::Pattern;
use crate::rule::State;

fn random_boards(random: &mut ChaCha8Rng, job: &Job, boards: usize) -> Vec<State> {
    let state = |_| match random.random_range(0..8) {
        0..3 => 1,
        3 => random.random_range(0..job.rule.states()) as State,
        _ => 0,
    };
    (0..boards * job.board.area().cells() as usize).map(state).collect()
}

fn one_by_one(kind: EngineKind, job: &Job, boards: &[State], generations: &Count) -> Vec<State> {
    let (area, mut later) = (job.board.area(), boards.to_vec());
    for board in later.chunks_mut(area.cells() as usize) {
        let pattern = Pattern::from_states(area.width() as usize, board).unwrap().placed_on(&*job.board).unwrap();
        let mut engine = start(kind, job, &pattern).unwrap();
        advance(&mut *engine, generations);
        engine.cells().paint(&area.into(), board);
    }
    later
}

fn compare(standard: EngineKind, random: &mut ChaCha8Rng, job: &Job, boards: usize, generations: u64) {
    let now = random_boards(random, job, boards);
    let expected = one_by_one(standard, job, &now, &generations.into());
    for (isa, threads) in Isa::available().into_iter().flat_map(|isa| [(isa, 1), (isa, 3)]) {
        let stepper = ArrayStepper::new(Job { isa, ..job.with_threads(threads) }).unwrap();
        let mut next = vec![9; now.len()];
        stepper.step(&now, &mut next, generations).unwrap();
        assert!(next == expected, "{boards} boards by {generations}, {stepper:?}, on {isa} with {threads} threads");
    }
}

#[test]
fn every_kernel_on_every_topology() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for rule in RULES.into_iter().chain(BIRTH_ON_ZERO).chain(["B2/S12/C256", "R1,C2,S2-4,B3-4,NL"]) {
        for board in ["P7,5", "T67,3", "T1,1", "T10+3,4", "K13*,4", "K6,8*+1", "C65,4", "S9"] {
            let boards = random.random_range(1..=20);
            let generations = random.random_range(0..=6);
            compare(EngineKind::Reference, &mut random, &named(board, rule), boards, generations);
        }
    }
}

#[test]
fn widths_around_the_ends_of_words() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for width in (1..=34).chain(60..=66).chain(125..=130) {
        for (letter, rule) in [('P', "B3/S23"), ('T', "B3/S23"), ('T', "345/2/4")] {
            let job = named(&format!("{letter}{width},{}", random.random_range(1..=5)), rule);
            let boards = random.random_range(1..=400 / width + 9);
            compare(EngineKind::Reference, &mut random, &job, boards, 3);
        }
    }
}

/// The reference engine is too slow here, so the sparse one, which shares only the logic, stands in.
#[test]
fn many_boards_and_large_ones() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for (board, rule, boards, generations) in [
        ("T32,32", "B3/S23", 1001, 4),
        ("P100,90", "B36/S23", 21, 70),
        ("T64,64", "B3/S23", 3, 100),
        ("T2100,1001", "B3/S23", 1, 9),
        ("K1100*,300", "B3/S23", 5, 3),
        ("P1030,300", "B34-k/S234/C21", 4, 9),
        ("T20000,3", "B3/S23", 2, 20),
        ("T300,300", "WireWorld", 2, 3),
    ] {
        compare(EngineKind::Sparse, &mut random, &named(board, rule), boards, generations);
    }
}

#[test]
fn a_long_run_skips_cycles() {
    let job = named("T8,6", "B3/S23");
    let now = random_boards(&mut ChaCha8Rng::seed_from_u64(4), &job, 30);
    let far = "1e30".parse().unwrap();
    let mut next = vec![9; now.len()];
    ArrayStepper::new(job.clone()).unwrap().step(&now, &mut next, &far).unwrap();
    assert!(next.contains(&1) && next == one_by_one(EngineKind::Auto, &job, &now, &far));
}

#[test]
fn wide_cells_are_checked_before_they_are_narrowed() {
    let stepper = ArrayStepper::new(named("P3,3", "B3/S23").with_threads(3)).unwrap();
    let (mut now, mut next) = ([0_u64, 1, 0].repeat(300_000), vec![0; 900_000]);
    stepper.step(&now, &mut next, 1).unwrap();
    assert!(next == [0, 0, 0, 1, 1, 1, 0, 0, 0].repeat(100_000));
    now[500_001] = 257;
    now[800_000] = 2;
    for generations in [0, 1, 1 << 40] {
        let refusal = stepper.step(&now, &mut next, generations).unwrap_err();
        assert_eq!(refusal.cause(), Some(&Cause::ForeignState { index: 500_001 }));
    }
}

#[test]
fn broken_boards_and_an_interrupt_are_errors() {
    let job = named("P3,3", "B3/S23");
    let stepper = ArrayStepper::new(job.clone()).unwrap();
    assert!(stepper.step(&[0_u8; 10], &mut [0; 10], 1).is_err() && stepper.step(&[0_u8; 9], &mut [0; 18], 1).is_err());
    assert!(stepper.step::<u8>(&[], &mut [], 1).is_ok() && ArrayStepper::new(named("T0,3", "B3/S23")).is_err());
    job.resources.interrupt().raise();
    assert_eq!(stepper.step(&[0_u8; 9], &mut [0; 9], 1).unwrap_err().cause(), Some(&Cause::Interrupted));
}
