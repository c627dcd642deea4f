//! First settled generations and cycles, against published figures and brute force.

use std::collections::HashMap;

use life::{
    Count, Interrupt, Pattern, Point, Resources, Rule, Run, Simulation, Soup, State, Topology, find_cycle, parse_rule,
    settle,
};

use crate::{BLOCK, GLIDER, R_PENTOMINO, arranged, cells, pattern, unbounded};

/// The lifespan, period and population.
fn end(simulation: &Simulation, limit: u64) -> Option<[u64; 3]> {
    let settled = settle(simulation, &limit.into()).unwrap()?;
    Some([settled.generations(), settled.period(), settled.population()].map(|count| count.to_u64().unwrap()))
}

fn end_in_life(pieces: &[(&str, i64, i64)]) -> Option<[u64; 3]> {
    end(&unbounded("B3/S23", arranged(pieces)), 100_000)
}

/// The start, period and displacement of the first cycle, found by keeping every generation.
fn cycle_by_brute_force(
    mut simulation: Simulation,
    slides: bool,
    background_period: u64,
    limit: u64,
) -> Option<(u64, u64, Point)> {
    let mut seen = HashMap::new();
    (0..limit).find_map(|time| {
        let cells = cells(&simulation.snapshot());
        let place = cells.first().filter(|_| slides).map_or(Point::default(), |(cell, _)| *cell);
        let shape: Vec<_> = cells.iter().map(|&(cell, state)| (cell - place, state)).collect();
        let phase = if shape.is_empty() { 0 } else { time % background_period };
        simulation.advance(1).unwrap();
        seen.insert((shape, phase), (time, place)).map(|(start, earlier)| (start, time - start, place - earlier))
    })
}

fn cycle(simulation: &Simulation, limit: u64) -> Option<(u64, u64, Point)> {
    let cycle = find_cycle(simulation, &limit.into()).unwrap()?;
    Some((cycle.start().to_u64()?, cycle.period().to_u64()?, cycle.displacement()))
}

#[test]
fn methuselahs_live_as_long_as_published() {
    for (start, wanted) in [
        (R_PENTOMINO, [1103, 2, 116]),
        ("bo$3bo$2o2b3o!", [5206, 2, 633]),
        ("o3b3o$3o2bo$bo!", [17331, 2, 1744]),
        ("6bo$2o$bo3b3o!", [130, 1, 0]),
        ("3o2$bo$bo$bo!", [243, 2, 46]),
    ] {
        assert_eq!(end_in_life(&[(start, 0, 0)]), Some(wanted), "{start}");
    }
}

#[test]
fn the_limit_is_the_last_generation_that_counts() {
    let mut simulation = unbounded("B3/S23", pattern(R_PENTOMINO));
    assert_eq!(end(&simulation, 1102), None);
    assert_eq!(end(&simulation, 1103), Some([1103, 2, 116]));
    simulation.advance(1000).unwrap();
    assert_eq!(end(&simulation, 103), Some([103, 2, 116]));
    assert_eq!(*simulation.snapshot().generation(), 1000);
}

#[test]
fn collisions_far_ahead_are_awaited_and_misses_are_not() {
    assert_eq!(end_in_life(&[(GLIDER, 0, 0), (BLOCK, 500, 501)]), Some([1992, 1, 0]));
    assert_eq!(end_in_life(&[(GLIDER, 0, 0), (BLOCK, 500, 520)]), Some([0, 1, 9]));
    assert_eq!(end(&unbounded("B3/S23", arranged(&[(GLIDER, 0, 0), (BLOCK, 500, 501)])), 1000), None);

    let head_on = end_in_life(&[(GLIDER, 0, 0), ("3o$o$bo!", 700, 700)]).unwrap();
    assert!(head_on[0] > 1380, "{head_on:?}");
    let (lightweight, loafer) = ("bo2bo$o$o3bo$4o!", "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!");
    let overtaken = end_in_life(&[(loafer, 0, 0), (lightweight, 900, 2)]).unwrap();
    assert!(overtaken[0] > 2400, "{overtaken:?}");
    assert_eq!(end_in_life(&[(lightweight, 0, 2), (loafer, 900, 0)]), Some([0, 1, 29]));
}

/// State 1 flies right and state 2 stays. A cell between a 1 above and a 2 below sparks once.
struct Sparks;

impl Rule for Sparks {
    fn name(&self) -> String {
        "Sparks".to_owned()
    }

    fn states(&self) -> usize {
        4
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        match (cell, neighbors) {
            (2, _) => 2,
            (_, [_, _, _, 1, ..]) => 1,
            (_, [_, 1, .., 2, _]) => 3,
            _ => 0,
        }
    }
}

#[test]
fn a_passing_spark_counts_although_it_leaves_no_trace() {
    for distance in [7, 50, 333] {
        let start = Pattern::from_cells([(Point::new(0, 0), 1), (Point::new(distance, 2), 2)]);
        let simulation = Simulation::new(Topology::unbounded(), Sparks, start).unwrap();
        assert_eq!(end(&simulation, 1000), Some([distance as u64 + 2, 1, 2]));
    }
}

#[test]
fn the_period_is_that_of_all_that_stays() {
    let oscillators = [("pulsar", 0, 0), ("xp14_j9d0d9j", 30, 0), ("xp30_w33z8kqrqk8zzzx33", 60, 0), (GLIDER, 90, 90)];
    assert_eq!(end_in_life(&oscillators).unwrap()[..2], [0, 210]);
    assert_eq!(end_in_life(&[(GLIDER, 0, 0)]), Some([0, 1, 5]));
    assert_eq!(end_in_life(&[("3o!", 0, 0), (GLIDER, 1 << 40, 1 << 50)]), Some([0, 2, 8]));
}

#[test]
fn growth_is_never_stability() {
    assert_eq!(end_in_life(&[("gosper-glider-gun", 0, 0)]), None);
    assert_eq!(end_in_life(&[("6bo$4bob2o$4bobo$4bo$2bo$obo!", 0, 0)]), None);
}

#[test]
fn finite_boards_agree_with_brute_force() {
    let boards = [Topology::plane(13, 11), Topology::torus(12, 9), Topology::klein(10, 9), Topology::sphere(9)];
    for rule in ["B3/S23", "B0123478/S01234678", "B013/S2", "B2/S34H", "345/2/4", "R2,C2,S6-9,B7-8"] {
        let mut settled = 0;
        for (board, seed) in boards.into_iter().flat_map(|board| (0..6).map(move |seed| (board, seed))) {
            let start = || Simulation::new(board, parse_rule(rule).unwrap(), Soup::new(seed, 9, 9)).unwrap();
            let wanted = cycle_by_brute_force(start(), false, 1, 1201).filter(|cycle| cycle.0.max(cycle.1) <= 600);
            let found = cycle(&start(), 600).filter(|cycle| cycle.1 <= 600);
            assert_eq!(found, wanted, "{rule} on {board:?}, seed {seed}");
            if let Some((start_time, period, _)) = wanted {
                assert_eq!(end(&start(), 600).unwrap()[..2], [start_time, period]);
                settled += 1;
            }
        }
        assert!(settled > 0, "{rule}");
    }
}

#[test]
fn cycles_in_unbounded_space_agree_with_brute_force() {
    for (rule, background_period) in
        [("B3/S23", 1), ("B013/S2", 2), ("B0123478/S34678", 1), ("23/34/3", 1), ("R2,C2,S6-9,B7-8", 1)]
    {
        let mut cycles = 0;
        for seed in 0..30 {
            let start = || unbounded(rule, Soup::new(seed, 5, 5));
            if let Some(wanted) = cycle_by_brute_force(start(), true, background_period, 100) {
                assert_eq!(cycle(&start(), 100), Some(wanted), "{rule}, seed {seed}");
                cycles += 1;
            }
        }
        assert!(cycles > 0, "{rule}");
    }
    assert_eq!(cycle(&unbounded("B3/S23", pattern(R_PENTOMINO)), 5000), None);
}

#[test]
fn an_empty_board_flashes_only_if_it_is_finite() {
    let empty = |board| Simulation::new(board, parse_rule("B0/S").unwrap(), Soup::new(1, 0, 0)).unwrap();
    assert_eq!(end(&empty(Topology::torus(5, 5)), 100), Some([0, 2, 0]));
    assert_eq!(end(&empty(Topology::unbounded()), 100), Some([0, 1, 0]));
    assert_eq!(cycle(&empty(Topology::unbounded()), 100), Some((0, 1, Point::default())));
}

#[test]
fn ships_escape_along_a_tube() {
    let tube = Topology::torus(0, 20);
    let start = arranged(&[("bo2bo$o$o3bo$4o!", -30, 0), ("3o!", 0, 0), (GLIDER, 30, 0)]);
    assert_eq!(end(&Simulation::new(tube, life::Life, start).unwrap(), 1000), Some([0, 2, 17]));

    let circling = Simulation::new(tube, life::Life, pattern(GLIDER).at(0, 0)).unwrap();
    assert_eq!(cycle(&circling, 1000), Some((0, 80, Point::new(20, 0))));
}

#[test]
fn an_interrupt_ends_the_search() {
    let interrupt = Interrupt::new();
    let flag = interrupt.clone();
    let resources = Resources::default().with_interrupt(interrupt).on_progress(move |progress| {
        assert!(progress.done < 10_000.0);
        if progress.done > 500.0 {
            flag.raise();
        }
    });
    let gun = Run::builder().pattern_named("gosper-glider-gun").resources(resources).simulation().unwrap();
    assert_eq!(settle(&gun, &"2^100".parse::<Count>().unwrap()).unwrap(), None);
}
