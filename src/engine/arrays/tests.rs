//! Every store, instruction set and thread count against the reference engine.

use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::ArrayStepper;
use super::slices::SLICES;
use crate::base::{Cause, Count};
use crate::engine::tests::{BIRTH_ON_ZERO, RULES, advance, by_chance, named, start};
use crate::engine::{EngineKind, Job};
use crate::kernel::Isa;
use crate::pattern::{Pattern, Universe};
use crate::rule::chance::Event;
use crate::rule::{Rule, State, parse_rule};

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

#[test]
fn hundreds_of_boards_in_slices() {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    for rule in ["B3/S23", "B03/S23", "B2-a/S12", "345/2/4", "LifeHistory", "WireWorld"] {
        for board in ["P3,4", "T1,1", "T4+1,3", "K3*,2", "C2,3", "S3", "T13,5"] {
            let job = named(board, rule);
            let boards = random.random_range(SLICES..SLICES + 40);
            compare(EngineKind::Reference, &mut random, &job, boards, 3);
        }
    }
    compare_trajectories(&mut random, &named("P5,3", "345/2/4"), None, 3 * SLICES + 1);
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

/// Each board's frames, by the rule's own answers and the definition of the random numbers.
fn trajectories(job: &Job, rules: &[Arc<dyn Rule>], now: &[State], start: u64, stops: &[u64]) -> Vec<State> {
    let area = job.board.area();
    let mut frames = Vec::new();
    for ((board, rule), place) in now.chunks(area.cells() as usize).zip(rules).zip(0..) {
        let plain = Job::new(&Universe::known(job.board.clone(), rule.clone()), &job.resources).unwrap();
        let mut cells = board.to_vec();
        for generation in 0..=stops[stops.len() - 1] {
            if stops.contains(&generation) {
                frames.extend(&cells);
            }
            let mut next = one_by_one(EngineKind::Reference, &plain, &cells, &1.into());
            for draw in job.chance.iter().flat_map(|chance| chance.draws(place, start + generation)) {
                for ((next, now), index) in next.iter_mut().zip(&cells).zip(0..) {
                    match (draw.event, draw.happens_at(index % area.width() as u64, index / area.width() as u64)) {
                        (Event::Update, false) => *next = *now,
                        (Event::Flip, true) => *next ^= 1,
                        _ => {}
                    }
                }
            }
            cells = next;
        }
    }
    frames
}

/// Compares `evolve` and `step` with the definition. The boards have the job's rule, unless they have their `own`.
fn compare_trajectories(random: &mut ChaCha8Rng, job: &Job, own: Option<&[Arc<dyn Rule>]>, boards: usize) {
    let rules = own.map_or_else(|| vec![job.rule.clone(); boards], <[_]>::to_vec);
    let board_under = |rule: &Arc<dyn Rule>| random_boards(random, &Job { rule: rule.clone(), ..job.clone() }, 1);
    let now: Vec<_> = rules.iter().flat_map(board_under).collect();
    let expected = trajectories(job, &rules, &now, 77, &[0, 2, 3]);
    let cells = now.len() / boards;
    for (isa, threads) in Isa::available().into_iter().flat_map(|isa| [(isa, 1), (isa, 3)]) {
        let stepper = ArrayStepper::new(Job { isa, ..job.with_threads(threads) }).unwrap().at_generation(77);
        let stepper = own.map_or(Ok(stepper.clone()), |own| stepper.with_rules(own)).unwrap();
        let mut frames = vec![9; expected.len()];
        stepper.evolve(&now, &mut frames, 3, 2).unwrap();
        assert!(frames == expected, "{boards} boards, {stepper:?}, {:?}, on {isa} with {threads} threads", job.chance);
        let mut last = vec![9; now.len()];
        stepper.step(&now, &mut last, 3).unwrap();
        assert!(last.chunks(cells).eq(expected.chunks(cells).skip(2).step_by(3)));
    }
}

#[test]
fn trajectories_with_and_without_chance() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    for rule in ["B3/S23", "B03/S23", "345/2/4", "LifeHistory", "WireWorld", "R2,C2,S5-9,B7-8"] {
        for (board, boards) in [("P7,5", 60), ("T30,2", 19), ("T62,2", 9), ("K63*,3", 5), ("T128,2", 9), ("P70,200", 2)]
        {
            let job = named(board, rule);
            compare_trajectories(&mut random, &job, None, boards);
            compare_trajectories(&mut random, &by_chance(job, 3), None, boards);
        }
    }
}

#[test]
fn a_rule_for_each_board() {
    let mut random = ChaCha8Rng::seed_from_u64(6);
    let others = ["B2-a3ce/S12-k4", "B2/S34H", "R2,C2,S5-9,B7-8", "Rule 110", "345/2/4", "WireWorld"];
    let others = others.map(|rule| parse_rule(rule).unwrap());
    for (board, boards) in [("T6,5", 150), ("P30,4", 50), ("K67*,3", 30), ("S9", 3), ("T130,2", 20), ("T3,3100", 5)] {
        for has_chance in [false, true] {
            let mut rule = |_| {
                // Noise rules out the last two of the others.
                if random.random_ratio(1, 4) {
                    return others[random.random_range(0..if has_chance { 4 } else { 6 })].clone();
                }
                let mut counts = || (0..9).filter(|_| random.random()).map(|n| n.to_string()).collect::<String>();
                parse_rule(&format!("B{}/S{}", counts(), counts())).unwrap()
            };
            let rules: Vec<_> = (0..boards).map(&mut rule).collect();
            let job = named(board, "B3/S23");
            compare_trajectories(&mut random, &if has_chance { by_chance(job, 4) } else { job }, Some(&rules), boards);
        }
    }
}

#[test]
fn each_board_is_checked_against_its_own_rule() {
    let rules = ["WireWorld", "B3/S23", "WireWorld"].map(|rule| parse_rule(rule).unwrap());
    let stepper = ArrayStepper::new(named("P2,1", "B3/S23")).unwrap().with_rules(&rules).unwrap();
    assert!(stepper.step(&[3_u8, 0, 1, 1, 2, 3], &mut [0; 6], 1).is_ok());
    let refusal = stepper.step(&[3_u8, 0, 1, 2, 2, 4], &mut [0; 6], 1).unwrap_err();
    assert_eq!(refusal.cause(), Some(&Cause::ForeignState { index: 3 }));
    assert!(stepper.step(&[0_u8; 4], &mut [0; 4], 1).is_err());
    assert!(ArrayStepper::new(by_chance(named("P2,1", "B3/S23"), 1)).unwrap().with_rules(&rules).is_err());
}

#[test]
fn a_float_is_a_state_only_if_it_is_whole() {
    let stepper = ArrayStepper::new(named("P3,1", "B2/S/C256")).unwrap();
    let mut next = [9.0; 3];
    stepper.step(&[-0.0_f32, 254.0, 255.0], &mut next, 1).unwrap();
    assert_eq!(next, [0.0, 255.0, 0.0]);
    for wrong in [0.5, 1.000001, 1e-30, -1.0, 256.0, 8388609.0, f32::NAN, f32::INFINITY] {
        let narrow = stepper.step(&[0.0, 1.0, wrong], &mut [0.0; 3], 1).unwrap_err();
        let wide = stepper.step(&[0.0, 1.0, f64::from(wrong)], &mut [0.0; 3], 1).unwrap_err();
        assert_eq!([narrow.cause(), wide.cause()], [Some(&Cause::ForeignState { index: 2 }); 2]);
    }
}
