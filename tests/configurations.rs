//! Patterns as values: with their rule and board, as arrays, compared, and run frame by frame.

use std::fs;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use life::{
    Bounds, Cause, Configuration, EngineKind, Flip, Interrupt, Life, Paste, Pattern, Point, Rotation, Rule, Run,
    Simulation, Soup, State, Topology,
};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

fn named(name: &str, rule: &str) -> Configuration {
    Run::builder().pattern_named(name).rule(rule).configuration().unwrap()
}

#[test]
fn every_store_gives_the_same_states_and_hash() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (width, states) in [1, 63, 64, 65, 130].into_iter().flat_map(|width| [(width, 2), (width, 5)]) {
        let cells: Vec<u8> = (0..7 * width).map(|_| random.random_range(0..states)).collect();
        let raster = Pattern::from_states(width, &cells).unwrap();
        let place = |index: usize| Point::new((index % width) as i64, (index / width) as i64);
        let listed = Pattern::from_cells(cells.iter().enumerate().map(|(index, state)| (place(index), *state)));
        let mut file = Vec::new();
        listed.write(life::PatternFormat::Macrocell, &mut file).unwrap();
        let tree = Pattern::from_bytes(&file).unwrap();

        assert_eq!(raster.states(&Bounds::new(0, 0, width as u64, 7)).unwrap(), cells);
        for (one, other) in [(&raster, &listed), (&listed, &tree), (&tree, &raster)] {
            let (x, y) = (random.random_range(-9..70_i64), random.random_range(-3..7_i64));
            let window = Bounds::new(x, y, random.random_range(1..99_u64), 5);
            assert_eq!(one.states(&window).unwrap(), other.states(&window).unwrap());
            assert!(one.same_cells(other).unwrap() && one.cells_hash() == other.cells_hash());
        }
    }
}

#[test]
fn states_tell_patterns_apart() {
    let [ones, twos] = [1, 2].map(|state| Pattern::from_states(2, &[1, state, 0, 1]).unwrap());
    assert!(!ones.same_cells(&twos).unwrap() && !twos.same_cells(&ones).unwrap());
    assert_ne!(ones.cells_hash(), twos.cells_hash());
}

#[test]
fn changes_keep_to_the_rule_and_the_board() {
    let glider = named("glider", "HighLife:T8,8");
    let changed = glider.changed(|part| part.flip(Flip::X)).unwrap().shifted(2, -3).unwrap();
    assert_eq!((changed.rule(), changed.pattern().bounds()), ("B36/S23:T8,8", Some(Bounds::new(1, -4, 3, 3))));
    assert_eq!(changed.board(), Some(Bounds::new(-4, -4, 8, 8)));
    assert!(changed.shifted(1, 0).is_err());
    assert_eq!(glider.pasted(&named("block", "Life"), Paste::Or).unwrap_err().cause(), Some(&Cause::RulesDiffer));
    assert!(named("glider", "B2/S34H").changed(|part| part.rotate(Rotation::Quarter)).is_err());
}

#[test]
fn frames_follow_the_schedule_until_an_interrupt() {
    let interrupt = Interrupt::new();
    let run = Run::builder().pattern_named("glider").generations(99).starting_at(4).every(8);
    let mut frames = run.interrupt(interrupt.clone()).frames().unwrap();
    for place in [1, 3] {
        assert_eq!(frames.next().unwrap().unwrap().pattern().bounds(), Some(Bounds::new(place, place, 3, 3)));
    }
    interrupt.raise();
    assert_eq!(frames.next().unwrap().unwrap_err().cause(), Some(&Cause::Interrupted));
    assert!(frames.next().is_none());
}

#[test]
fn a_cancelled_run_leaves_an_older_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, interrupt) = (folder.path().join("a.csv"), Interrupt::new());
    fs::write(&path, "old").unwrap();
    let resources = life::Resources::default().with_interrupt(interrupt.clone());
    let resources = resources.on_progress(move |progress| _ = (progress.done >= 5.0).then(|| interrupt.cancel()));
    let cancelling = Run::builder().pattern_named("glider").output(&path).resources(resources);
    assert_eq!(cancelling.build().unwrap().execute().unwrap_err().cause(), Some(&Cause::Interrupted));
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn an_interrupt_within_a_generation_leaves_the_cells_as_they_were() {
    /// Life, except that once `questions` is above 0, it counts each question there and raises the interrupt.
    struct Impatient {
        interrupt: Interrupt,
        questions: Arc<AtomicUsize>,
    }

    impl Rule for Impatient {
        fn name(&self) -> String {
            "Impatient".into()
        }

        fn next(&self, cell: State, neighbors: &[State]) -> State {
            if self.questions.load(Ordering::Relaxed) > 0 {
                self.questions.fetch_add(1, Ordering::Relaxed);
                self.interrupt.raise();
            }
            Life.next(cell, neighbors)
        }
    }

    let interrupt = Interrupt::new();
    let questions = Arc::new(AtomicUsize::new(0));
    let soup = Pattern::from(Soup::new(1, 300, 300));
    let rule = Impatient { interrupt: interrupt.clone(), questions: questions.clone() };
    let start = Configuration::new(Topology::torus(300, 300), rule, soup).unwrap();
    let resources = life::Resources::default().with_interrupt(interrupt);
    let mut simulation = Simulation::of(&start, EngineKind::Reference, &resources).unwrap();
    simulation.advance(1).unwrap();
    let before = simulation.snapshot().to_pattern();
    questions.store(1, Ordering::Relaxed);
    simulation.advance(1).unwrap();
    assert_eq!((simulation.snapshot().generation().to_u64(), questions.load(Ordering::Relaxed)), (Some(1), 2));
    assert!(simulation.snapshot().to_pattern().same_cells(&before).unwrap());
}
