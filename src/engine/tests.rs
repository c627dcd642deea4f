//! Every engine, instruction set and thread count against the reference engine.

use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::choice::Choice;
use super::{Deadline, Engine, EngineKind, Job};
use crate::base::geometry::{Point, Position, Rect, Window};
use crate::base::{Budget, Cause, Count, ErrorKind, Interrupt, Resources, Result};
use crate::board::{Board, Topology};
use crate::kernel::Isa;
use crate::pattern::store::{Cells, RunList, Zoom, paint_bits_by_runs, runs_from};
use crate::pattern::{Pattern, Soup, Universe};
use crate::rule::chance::Chance;
use crate::rule::{Lattice, MOORE, Rule, State, parse_rule};

const AWKWARD_SIDES: [u64; 6] = [1, 63, 64, 65, 511, 513];

/// A rule for each kernel.
pub(super) const RULES: [&str; 15] = [
    "B357/S0247",
    "B3/S23",
    "B3678/S34678",
    "B2-a3ce/S12-k4",
    "B2/S34H",
    "345/2/4",
    "B34-k/S234/C21",
    "LifeHistory",
    "B2/S34HHistory",
    "WireWorld",
    "R2,C2,S5-9,B7-8",
    "R2,C3,S2,5-9,12,B3,7-8",
    "R3,C5,S6-12,B7-11,NC",
    "R2,C2,S3-6,B4-5,NB",
    "R1,C2,S4-9,B6-8,NW123401323",
];
pub(super) const BIRTH_ON_ZERO: [&str; 4] = ["B03/S23", "B0123478/S01234678", "B0124-k/S1c25", "R2,C2,S4-11,B0-3,9"];

fn job(board: impl Board + 'static, rule: Arc<dyn Rule>) -> Job {
    let resources = Resources::default().with_threads(1).with_budget(Budget::unlimited());
    Job { isa: Isa::available()[0], ..Job::new(&Universe::new(Arc::new(board), rule).unwrap(), &resources).unwrap() }
}

pub(super) fn start(kind: EngineKind, job: &Job, pattern: &Pattern) -> Result<Box<dyn Engine>> {
    super::start(Choice::new(kind, job, pattern)?, job, pattern)
}

pub(super) fn named(board: &str, rule: &str) -> Job {
    let board = if board.is_empty() { Topology::unbounded() } else { board.parse().unwrap() };
    job(board, parse_rule(rule).unwrap())
}

/// Cells of every state, scattered over an area.
fn scatter(random: &mut ChaCha8Rng, area: Rect, rule: &dyn Rule) -> Pattern {
    let state = |random: &mut ChaCha8Rng| match random.random_range(0..8) {
        0..3 => 1,
        3 => random.random_range(0..rule.states()) as State,
        _ => 0,
    };
    let mut pattern = Pattern::from_cells(area.points().map(|cell| (cell, state(random))));
    pattern.generation = random.random_range(0..2_u64).into();
    pattern
}

pub(super) fn advance(engine: &mut dyn Engine, generations: impl Into<Count>) {
    let mut left = generations.into();
    while !left.is_zero() {
        left = left.saturating_sub(&engine.advance(&left, Deadline::new(&Interrupt::new())).unwrap());
    }
}

/// All that a view can ask of the cells, through a window that cuts them off on two sides.
pub(super) fn observe(cells: &dyn Cells) -> impl PartialEq + use<> {
    let whole = cells.bounds().and_then(|bounds| bounds.to_window()).unwrap_or(Rect::centered(3, 3).into());
    let part = Window {
        corner: whole.corner.plus(Point::new(5, -3)),
        width: whole.width.min(300),
        height: whole.height.min(70),
    };
    let mut states = vec![9; (part.width * part.height) as usize];
    let [mut bits, mut expected] = [(); 2].map(|()| vec![9; (part.width as usize).div_ceil(64) * part.height as usize]);
    cells.paint(&part, &mut states);
    cells.paint_bits(&part, &mut bits);
    paint_bits_by_runs(cells, &part, &mut expected);
    assert_eq!(bits, expected);
    let mut shares = [9.0; 12 * 9];
    cells.shade(&Zoom { corner: part.corner, span: 8.into(), width: 12, height: 9 }, &mut shares);
    (cells.population(), cells.bounds(), RunList::copy(cells, &whole, &Budget::unlimited()).unwrap(), states, shares)
}

/// Compares engines with `standard` after each stride, on every instruction set with one thread and with several.
fn compare(standard: EngineKind, job: &Job, pattern: &Pattern, strides: &[u64], kinds: &[EngineKind]) {
    let observe_each = |kind, job: &Job| {
        let mut engine = start(kind, job, pattern).unwrap();
        let observe_next = |&stride: &u64| {
            advance(&mut *engine, stride);
            observe(engine.cells())
        };
        strides.iter().map(observe_next).collect::<Vec<_>>()
    };
    let expected = observe_each(standard, job);
    let ways = || Isa::available().into_iter().flat_map(|isa| [(isa, 1), (isa, 3)]);
    for (&kind, (isa, threads)) in kinds.iter().flat_map(|kind| ways().map(move |way| (kind, way))) {
        let agree = observe_each(kind, &Job { isa, ..job.with_threads(threads) })
            .iter()
            .zip(&expected)
            .take_while(|(a, b)| a == b)
            .count();
        let (rule, board) = (job.rule.name(), job.board.suffix());
        assert!(
            agree == strides.len(),
            "{kind:?} on {isa} with {threads} threads, {rule} on {board:?}: wrong after {:?}",
            &strides[..=agree]
        );
    }
}

fn agree_with_reference(seed: u64, job: &Job, area: Rect, longest_stride: u64, kinds: &[EngineKind]) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let pattern = scatter(&mut random, area, &*job.rule);
    let strides = [1, longest_stride, random.random_range(1..=longest_stride), random.random_range(1..=longest_stride)];
    compare(EngineKind::Reference, job, &pattern, &strides, kinds);
}

const FINITE: [EngineKind; 3] = [EngineKind::Dense, EngineKind::Sparse, EngineKind::Auto];
const UNBOUNDED: [EngineKind; 3] = [EngineKind::Sparse, EngineKind::HashLife, EngineKind::Auto];

#[test]
fn planes_and_tori_of_awkward_sizes() {
    for (width, height) in AWKWARD_SIDES.into_iter().flat_map(|width| AWKWARD_SIDES.map(|height| (width, height))) {
        for letter in ['P', 'T'] {
            let job = named(&format!("{letter}{width},{height}"), "B3/S23");
            let longest_stride = if width * height > 100_000 { 2 } else { 9 };
            agree_with_reference(width + height, &job, job.board.area(), longest_stride, &FINITE);
        }
    }
}

#[test]
fn every_kernel_on_every_finite_topology() {
    for (seed, rule) in (0..).zip(RULES) {
        for board in ["P70,37", "T67,19", "T3,2", "T50+7,21", "K53*,20", "K20,51*+1", "C49,22", "S30"] {
            let job = named(board, rule);
            agree_with_reference(seed, &job, job.board.area(), 9, &FINITE);
        }
    }
}

/// A soup that goes from empty to full, so that it has every total.
fn gradient(random: &mut ChaCha8Rng, area: Rect) -> Pattern {
    let mut is_alive = |cell: Point| random.random_range(area.left..area.right) < cell.x;
    Pattern::from_cells(area.points().map(|cell| (cell, is_alive(cell).into())))
}

#[test]
fn every_table_of_totals() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for table in 0..256_u32 {
        let digits = |counts: u32| (0..9).filter(|n| counts >> n & 1 == 1).map(|n| n.to_string()).collect::<String>();
        let (birth, survival) = (table | random.random_range(0..2) << 8, random.random_range(0..512));
        let job = named("T67,23", &format!("B{}/S{}", digits(birth), digits(survival)));
        compare(EngineKind::Reference, &job, &gradient(&mut random, job.board.area()), &[1, 2], &[EngineKind::Dense]);
    }
}

#[test]
fn few_conditions_and_many() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let portable = *Isa::available().last().unwrap();
    let single =
        (1..=7).flat_map(|n| [format!("B{n}c/S8"), format!("B3/S0{n}-e")]).map(|rule| (rule, "listed conditions"));
    let dense = ["B2ci3aijn4cekr5aceq6ci/S02ae3eijkq4aijwyz5-ar6ik7e", "B2/S34H"]
        .map(|rule| (rule.to_owned(), "table look-up"));
    for (rule, kernel) in single.chain(dense) {
        let job = Job { isa: portable, ..named("T131,61", &rule) };
        assert!(job.kernel().unwrap().describe().contains(kernel), "{rule}");
        let kinds = [EngineKind::Dense, EngineKind::Sparse];
        compare(EngineKind::Reference, &job, &gradient(&mut random, job.board.area()), &[1, 2], &kinds);
    }
}

#[test]
fn narrow_boards() {
    let boards =
        ["T8,2049", "P1,2048", "T2561,3", "P2100,32", "K5*,2077", "K2050,4*", "K2050*,4", "T7+2,2100", "C3,2050"];
    let along_the_seam = ["K6,2077*", "K3,2560*+1", "T4,2100+1", "T5,2048+777", "T2561-1300,3", "C2049,2"];
    for (seed, board) in (0..).zip(boards.into_iter().chain(along_the_seam)) {
        for rule in ["B34/S34", "B2-a3ce/S12-k4", "345/2/4", "LifeHistory", "B03/S23"] {
            let job = named(board, rule);
            agree_with_reference(seed, &job, job.board.area(), 4, &[EngineKind::Dense]);
        }
    }
}

#[test]
fn strided_rows_of_every_length() {
    for words in 1..=17 {
        for board in
            [format!("T{},11", 64 * words), format!("P{},35", 64 * words - 9), format!("K{}*,9", 64 * words + 1)]
        {
            let job = named(&board, "B34/S34");
            agree_with_reference(words, &job, job.board.area(), 5, &[EngineKind::Dense]);
        }
    }
}

#[test]
fn a_small_pattern_on_a_dense_board_has_its_own_bounds() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for board in ["T2100,4300", "P20,3000", "T3000,20"] {
        for rule in ["B3/S23", "345/2/4"] {
            let job = named(board, rule);
            let area = named(board, rule).board.area();
            let corner = Point::new(
                random.random_range(area.left..area.right - 9),
                random.random_range(area.top..area.bottom - 9),
            );
            let pattern = scatter(&mut random, Rect::new(corner, 9, 9), &*job.rule);
            compare(EngineKind::Sparse, &job, &pattern, &[1, 4], &[EngineKind::Dense]);
        }
    }
}

#[test]
fn a_rule_that_is_seen_to_decay_runs_on_bit_planes() {
    /// Brian's Brain, except that a dying cell among eight other dying ones takes the given state.
    struct Brain(State);

    impl Rule for Brain {
        fn name(&self) -> String {
            "brain".to_owned()
        }

        fn states(&self) -> usize {
            3
        }

        fn next(&self, cell: State, neighbors: &[State]) -> State {
            match cell {
                0 => (neighbors.iter().filter(|&&state| state == 1).count() == 2).into(),
                1 => 2,
                _ => State::from(neighbors == [2; 8]) * self.0,
            }
        }
    }

    for exception in [0, 1] {
        let job = job(Topology::torus(70, 33), Arc::new(Brain(exception)));
        assert_eq!(job.kernel().unwrap().describe().contains("bit planes"), exception == 0);
        agree_with_reference(1, &job, job.board.area(), 9, &FINITE);
    }
}

#[test]
fn a_pattern_of_low_states_runs_under_the_simpler_rule() {
    let cases =
        [("LifeSuper", "LifeHistory"), ("B2/S34HSuper", "B2/S34HHistory"), ("HighLifeInvestigator", "HighLife")];
    for (seed, (rule, simpler)) in
        (0..).zip(cases.into_iter().chain([("QuadLife", "Immigration"), ("Immigration", "Life")]))
    {
        let simpler = parse_rule(simpler).unwrap();
        let pattern = scatter(&mut ChaCha8Rng::seed_from_u64(seed), Rect::centered(60, 30), &*simpler);
        assert_eq!(named("", rule).restricted_to(&pattern).unwrap().rule.name(), simpler.name());
        let one_higher = Pattern::from_cells([(Point::default(), simpler.states() as State)]);
        assert!(named("", rule).restricted_to(&one_higher).is_none(), "{rule}");
        compare(EngineKind::Reference, &named("K60*,30", rule), &pattern, &[1, 9], &FINITE);
        compare(EngineKind::Reference, &named("", rule), &pattern, &[1, 9], &UNBOUNDED);
    }
}

#[test]
fn a_dense_board_counts_its_births_against_a_duplicate() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (rule, board) in RULES[..9].iter().zip(["T1,1", "T64,64", "P65,70", "K130*,9", "T1100,70"].iter().cycle()) {
        let job = named(board, rule);
        let mut engine = start(EngineKind::Dense, &job, &scatter(&mut random, job.board.area(), &*job.rule)).unwrap();
        for generations in [1_u64, 1, 4] {
            let [duplicate, listed] = [
                engine.cells().duplicate().unwrap(),
                Box::new(RunList::copy(engine.cells(), &job.board.area().into(), job.budget()).unwrap()),
            ];
            advance(&mut *engine, generations);
            assert!(observe(&*duplicate) == observe(&*listed), "{rule} on {board}");
            let expected = crate::pattern::compare::births(&*listed, engine.cells(), job.budget()).unwrap();
            assert_eq!(engine.cells().births_since(&*duplicate).map(Count::from), Some(expected), "{rule} on {board}");
        }
    }
}

#[test]
fn a_rule_that_is_seen_to_have_wires_runs_on_bit_planes() {
    /// Wires fire beside a head to their west or south. A tail among eight wires takes the given state.
    struct Wires(State);
    impl Rule for Wires {
        fn name(&self) -> String {
            "wires".to_owned()
        }
        fn states(&self) -> usize {
            4
        }
        fn next(&self, cell: State, neighbors: &[State]) -> State {
            match cell {
                2 if neighbors == [3; 8] => self.0,
                3 if neighbors[3] == 1 || neighbors[6] == 1 => 1,
                _ => [0, 2, 3, 3][usize::from(cell)],
            }
        }
    }
    for exception in [3, 0] {
        let job = job(Topology::torus(70, 33), Arc::new(Wires(exception)));
        assert_eq!(job.kernel().unwrap().describe().contains("bit planes"), exception == 3);
        agree_with_reference(1, &job, job.board.area(), 9, &FINITE);
    }
}

/// A random decision tree with a given number of nodes on each level. It leaves empty space empty.
struct RandomTree {
    states: usize,
    neighborhood: Vec<Point>,
    levels: Vec<Vec<usize>>,
}

impl RandomTree {
    fn new(seed: u64, states: usize, neighbors: &[usize], nodes: usize) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let level = |choices| (0..nodes * states).map(|n| n.min(1) * random.random_range(0..choices)).collect();
        let levels = neighbors.iter().map(|_| nodes).chain([states]).map(level).collect();
        Self { states, neighborhood: neighbors.iter().map(|&n| MOORE[n]).collect(), levels }
    }
}

impl Rule for RandomTree {
    fn name(&self) -> String {
        format!("a tree of {} states on {} neighbours", self.states, self.neighborhood.len())
    }

    fn states(&self) -> usize {
        self.states
    }

    fn neighborhood(&self) -> &[Point] {
        &self.neighborhood
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        let path = self.levels.iter().zip(neighbors.iter().chain([&cell]));
        path.fold(0, |node, (level, &state)| level[node * self.states + usize::from(state)]) as State
    }
}

#[test]
fn decision_trees_of_every_size() {
    let moore = &[0, 1, 2, 3, 4, 5, 6, 7][..];
    let hexagonal = &[0, 1, 3, 4, 6, 7][..];
    let von_neumann = &[1, 3, 4, 6][..];
    let small = [(3, moore, 2), (4, moore, 13), (5, hexagonal, 7), (8, von_neumann, 16), (64, &[3, 4], 2)];
    let large = [(4, moore, 32), (8, von_neumann, 20), (13, von_neumann, 2)];
    let trees = small.map(|tree| (tree, true)).into_iter().chain(large.map(|tree| (tree, false)));
    for (seed, ((states, neighbors, nodes), is_small)) in (0..).zip(trees) {
        let rule: Arc<dyn Rule> = Arc::new(RandomTree::new(seed, states, neighbors, nodes));
        let unbounded = job(Topology::unbounded(), rule.clone());
        let is_tree = unbounded.kernel().unwrap().describe().contains("decision tree");
        assert_eq!(is_tree, is_small && Isa::available().len() > 1, "{}", rule.name());
        agree_with_reference(seed, &unbounded, Rect::centered(30, 20), 9, &UNBOUNDED);
        for (width, height) in [(1, 1), (126, 2), (300, 9)] {
            let job = job(Topology::torus(width, height), rule.clone());
            agree_with_reference(seed, &job, job.board.area(), 9, &[EngineKind::Dense]);
        }
    }
}

#[test]
fn hashlife_gives_the_same_cells_on_any_number_of_threads() {
    for (rule, side, generations) in [("B3/S23", 700, 600_u64), ("345/2/4", 150, 130), ("WireWorld", 150, 130)] {
        let job = named("", rule);
        let soup = scatter(&mut ChaCha8Rng::seed_from_u64(1), Rect::centered(side, side), &*job.rule);
        let mut expected = start(EngineKind::Sparse, &job, &soup).unwrap();
        advance(&mut *expected, generations);
        for (threads, bytes) in [(2, u64::MAX), (8, u64::MAX), (4, 3 << 20)] {
            let job = job.with_threads(threads).with_budget(Budget::new(bytes));
            let mut engine = start(EngineKind::HashLife, &job, &soup).unwrap();
            advance(&mut *engine, generations);
            assert!(observe(engine.cells()) == observe(expected.cells()), "{rule} on {threads} threads");
        }
    }
}

#[test]
fn every_kernel_in_unbounded_space() {
    for (seed, rule) in (0..).zip(RULES.into_iter().chain(BIRTH_ON_ZERO)) {
        let job = named("", rule);
        let kinds = if job.rule.range() == 1 { &UNBOUNDED[..] } else { &[EngineKind::Sparse, EngineKind::Auto] };
        agree_with_reference(seed, &job, Rect::new(Point::new(-40, 7), 53, 30), 37, kinds);
    }
}

#[test]
fn boards_with_one_infinite_side() {
    for (seed, rule) in (0..).zip(RULES.into_iter().chain(BIRTH_ON_ZERO)) {
        for board in ["T0,21", "P26,0"] {
            agree_with_reference(seed, &named(board, rule), Rect::centered(20, 20), 17, &[EngineKind::Sparse]);
        }
    }
}

#[test]
fn birth_on_zero_is_literal_on_finite_boards() {
    for (seed, rule) in (0..).zip(BIRTH_ON_ZERO) {
        for board in ["P70,37", "T67,19", "C20,22"] {
            agree_with_reference(
                seed,
                &named(board, rule),
                Rect::centered(10, 10),
                9,
                &[EngineKind::Dense, EngineKind::Auto],
            );
        }
    }
}

/// The reference engine is too slow here, so the sparse one, which shares only the logic, stands in.
#[test]
fn boards_of_many_panels_on_many_threads() {
    for (board, rule) in
        [("T2100,1601", "B3/S23"), ("P1025,4200", "B36/S23"), ("K2050*,1030", "B3/S23"), ("T1100,700", "345/2/4")]
    {
        let job = named(board, rule);
        let soup = Soup::new(1, job.board.width().unwrap(), job.board.height().unwrap()).into();
        compare(EngineKind::Sparse, &job, &soup, &[45], &[EngineKind::Dense]);
    }
}

#[test]
fn a_rule_that_makes_no_promises_is_asked_about_every_cell() {
    struct KnightsMove;

    impl Rule for KnightsMove {
        fn name(&self) -> String {
            "knight's move".to_owned()
        }

        fn states(&self) -> usize {
            3
        }

        fn neighborhood(&self) -> &[Point] {
            const { &[Point::new(1, 2), Point::new(-2, 1), Point::new(0, -1)] }
        }

        fn next(&self, cell: State, neighbors: &[State]) -> State {
            (cell + neighbors[0] * neighbors[1] + neighbors[2]) % 3
        }
    }

    agree_with_reference(1, &job(Topology::torus(40, 33), Arc::new(KnightsMove)), Rect::centered(40, 33), 9, &FINITE);
    agree_with_reference(
        2,
        &job(Topology::unbounded(), Arc::new(KnightsMove)),
        Rect::centered(9, 9),
        9,
        &[EngineKind::Sparse],
    );
}

#[test]
fn long_runs_with_sleeping_tiles_and_changes_of_engine() {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let strides: Vec<u64> = (0..8).map(|_| random.random_range(1..3000)).collect();
    compare(EngineKind::Sparse, &named("", "B3/S23"), &Soup::new(3, 150, 150).into(), &strides, &UNBOUNDED[1..]);
    compare(EngineKind::Dense, &named("T400,300", "B3/S23"), &Soup::new(3, 30, 30).into(), &strides[..3], &FINITE[1..]);
}

#[test]
fn hashlife_catches_up_with_a_pattern_that_outgrows_its_trials() {
    let spacefiller = Pattern::builtin("spacefiller").unwrap();
    let job = named("", "B3/S23").with_budget(Budget::new(1 << 30));
    let [auto, hashlife] = [EngineKind::Auto, EngineKind::HashLife].map(|kind| {
        let mut engine = start(kind, &job, &spacefiller).unwrap();
        [1001, (1_u64 << 30) + 3, 7].map(|stride| {
            advance(&mut *engine, stride);
            (engine.cells().population(), engine.cells().bounds())
        })
    });
    assert_eq!(auto, hashlife);
}

#[test]
fn hashlife_collects_garbage_to_keep_a_small_budget() {
    let job = named("", "B3/S23").with_budget(Budget::new(400_000));
    agree_with_reference(5, &job, Rect::centered(50, 50), 300, &[EngineKind::HashLife]);
    compare(EngineKind::Sparse, &job, &Soup::new(3, 60, 60).into(), &[1000, 4097], &UNBOUNDED[1..]);
}

#[test]
fn outgrowing_the_memory_is_an_error_that_names_the_amount() {
    let job = named("", "B2/S").with_budget(Budget::new(200_000));
    for kind in UNBOUNDED {
        let mut engine = start(kind, &job, &Soup::new(1, 16, 16).into()).unwrap();
        let error = std::iter::repeat_with(|| engine.advance(&1_000_000.into(), Deadline::new(&Interrupt::new())))
            .find_map(Result::err)
            .unwrap();
        assert_eq!(error.kind(), ErrorKind::Limit);
        assert!(
            matches!(error.cause(), Some(Cause::Memory { needed: 200_000.., allowed: 200_000 })),
            "{kind:?}: {error}"
        );
    }
}

#[test]
fn a_finite_board_skips_its_cycles() {
    // A glider goes round this torus in 4 x 13 x 11 generations.
    let job = named("T13,11", "B3/S23");
    let glider = Pattern::builtin("glider").unwrap();
    let [mut far, mut near] = [EngineKind::Auto, EngineKind::Reference].map(|kind| start(kind, &job, &glider).unwrap());
    advance(&mut *far, 10_u64.pow(15));
    advance(&mut *near, 10_u64.pow(15) % 572);
    assert!(observe(far.cells()) == observe(near.cells()));
}

#[test]
fn a_spaceship_skips_its_laps_of_any_torus() {
    let glider = Pattern::builtin("glider").unwrap();
    let far = 10_i64.pow(15);
    for (width, height) in [(1001, 1000), (100_003, 99_991)] {
        let job = named(&format!("T{width},{height}"), "B3/S23");
        let mut engine = start(EngineKind::Auto, &job, &glider).unwrap();
        advance(&mut *engine, far as u64);
        let area = job.board.area();
        let corner = Point::new(far / 4 % width, far / 4 % height);
        let mut cells = Vec::new();
        runs_from(&glider, &Position::default(), |run| {
            let wrap = |at: Point| Point::new(at.x.rem_euclid(width), at.y.rem_euclid(height)) + area.corner();
            cells.extend(run.points().map(|cell| (wrap(cell + corner - area.corner()), 1)));
            Ok(())
        })
        .unwrap();
        assert!(observe(engine.cells()) == observe(&Pattern::from_cells(cells)), "{width}x{height}");
    }
}

#[test]
fn a_strip_skips_its_cycles_and_lets_a_spaceship_leave() {
    let job = named("T0,100", "B3/S23");
    let pulsar = Pattern::builtin("pulsar").unwrap();
    let mut engine = start(EngineKind::Auto, &job, &pulsar).unwrap();
    advance(&mut *engine, 3 * 10_u64.pow(15));
    assert!(observe(engine.cells()) == observe(&pulsar));
    let glider = Pattern::builtin("glider").unwrap();
    compare(EngineKind::Sparse, &named("T0,20", "B3/S23"), &glider, &[30_001], &[EngineKind::Auto]);
}

#[test]
fn a_huge_board_costs_what_its_pattern_costs() {
    let job = named("T2000000000,2000000000", "B3/S23").with_budget(Budget::new(1 << 20));
    let glider = Pattern::builtin("glider").unwrap().at(999_999_990, 999_999_990);
    let mut engine = start(EngineKind::Auto, &job, &glider).unwrap();
    advance(&mut *engine, 400);
    assert_eq!(engine.cells().bounds().unwrap().corner, Position::from(Point::new(-999_999_910, -999_999_910)));
}

#[test]
fn a_huge_board_leaps_while_life_is_far_from_its_edges() {
    let gun = Pattern::builtin("gosper-glider-gun").unwrap();
    let glider = Pattern::builtin("glider").unwrap();
    let mut engine = start(EngineKind::Auto, &named("P1000000000000,1000000000000", "B3/S23"), &gun).unwrap();
    advance(&mut *engine, 30 << 30);
    assert_eq!(engine.cells().population(), 36 + (5 << 30));

    // The glider crosses the edges, gets far from them again, and after whole laps is where it began.
    compare(EngineKind::Sparse, &named("K9000*,10001", "B3/S23"), &glider, &[17_999, 9, 30_000], &[EngineKind::Auto]);
    let mut engine = start(EngineKind::Auto, &named("T10000,10000", "B3/S23"), &glider).unwrap();
    advance(&mut *engine, 4 * 10_u64.pow(18));
    assert!(observe(engine.cells()) == observe(&glider));
}

#[test]
fn running_sums_span_long_rows_and_large_totals() {
    for rule in ["R3,C2,S6-12,23,B8-12,NB", "R4,C0,M1,S20..38,B21..30,NN", "R9,C3,S100-190,B120-160"] {
        agree_with_reference(1, &named("T333,9", rule), Rect::centered(333, 9), 3, &[EngineKind::Dense]);
    }
    // Over 65,535 neighbours, of which about 29,000 live.
    agree_with_reference(
        2,
        &named("T5,4", "R130,C2,S20000-40000,B25000-36000"),
        Rect::centered(5, 4),
        2,
        &[EngineKind::Dense],
    );
}

#[test]
fn byte_kernels_share_a_board_among_threads() {
    for (seed, rule) in (0..).zip(["JvN29", "R2,C2,S5-9,B7-8"]) {
        let job = named("T401,251", rule).with_threads(3);
        let empty = Pattern::from_cells([]);
        assert_eq!(super::dense::grid(&job, &empty, job.board.area()).unwrap().threads(), 3);
        agree_with_reference(seed, &job, job.board.area(), 2, &FINITE[..2]);
    }
}

/// A board whose points beyond the top stand for cells, though no other edge leads back.
struct OneWay {
    width: Option<u64>,
    stands_for: fn(Point) -> Point,
}

impl Board for OneWay {
    fn width(&self) -> Option<u64> {
        self.width
    }

    fn height(&self) -> Option<u64> {
        Some(200)
    }

    fn wrap(&self, outside: Point) -> Option<Point> {
        (outside.y < -100).then(|| (self.stands_for)(outside))
    }
}

#[test]
fn edges_may_be_joined_one_way() {
    let (life, at_bottom) = (parse_rule("Life").unwrap(), Rect::new(Point::new(-20, 90), 40, 10));
    let to_middle = job(OneWay { width: Some(150), stands_for: |point| Point::new(point.x / 2, 3) }, life.clone());
    agree_with_reference(1, &to_middle, Rect::centered(30, 30), 9, &FINITE);
    for width in [Some(150), None] {
        let to_bottom = job(OneWay { width, stands_for: |point| point + Point::new(0, 200) }, life.clone());
        agree_with_reference(2, &to_bottom, at_bottom, 9, &[EngineKind::Sparse, EngineKind::Auto]);

        let mut engine = start(EngineKind::Sparse, &to_bottom, &"3o!".parse::<Pattern>().unwrap().at(0, 99)).unwrap();
        advance(&mut *engine, 1);
        assert_eq!(engine.cells().bounds().unwrap().corner, Point::new(1, -100).into());
    }
}

#[test]
fn a_triangular_rule_is_upside_down_at_odd_cells() {
    struct Triangles;
    impl Rule for Triangles {
        fn name(&self) -> String {
            "triangles".to_owned()
        }
        fn neighborhood(&self) -> &[Point] {
            const { &[Point::new(0, -1), Point::new(-1, 0), Point::new(1, 0)] }
        }
        fn next(&self, cell: State, neighbors: &[State]) -> State {
            (cell + neighbors.iter().sum::<State>()) % 2
        }
        fn lattice(&self) -> Lattice {
            Lattice::Triangular
        }
    }
    for (seed, (width, height)) in (0..).zip([(40, 34), (42, 32), (41, 33)]) {
        let job = job(Topology::torus(width, height), Arc::new(Triangles));
        agree_with_reference(seed, &job, job.board.area(), 9, &FINITE);
        let unbounded = job.on(Topology::unbounded());
        agree_with_reference(seed, &unbounded, Rect::centered(width as i64, height as i64), 19, &UNBOUNDED);
    }
}

#[test]
fn triangular_gaussian_and_many_state_rules() {
    let rules = [
        "R1,C2,S2-6,B3-4,NL",
        "R2,C4,S7-18,B9-12,NL",
        "R1,C2,S3-9,B0-2,NL",
        "R1,C2,S1-2,B2,N@5CL",
        "R1,C3,S3-7,B4-5,NW130202011,021L",
        "R3,C3,S64-128,B64-85,NG",
        "R1,C2,M1,S5..9,B4..5,NG",
        "R1,C4,S5-12,B6-9,NW121212121,0121",
        "R1,C2,S9-12,B8,10,NW111101111,12",
        "B2o/S2m34H",
        "Rule 45",
        "LifeSuper",
        "B2/S34HInvestigator",
        "Hutton32",
    ];
    for (seed, rule) in (0..).zip(rules) {
        let torus = named("T70,22", rule);
        let unbounded = named("", rule);
        let finite = if torus.rule.fills_empty_space() { &FINITE[..1] } else { &FINITE };
        agree_with_reference(seed, &torus, torus.board.area(), 5, finite);
        let kinds = if unbounded.rule.range() == 1 { &UNBOUNDED } else { &UNBOUNDED[..1] };
        agree_with_reference(seed, &unbounded, Rect::new(Point::new(-8, -5), 19, 13), 7, kinds);
    }
}

#[test]
fn rules_with_one_fingerprint_share_a_kernel() {
    // Tests that run at the same time may push a kernel out of the cache between two calls, so this tries often.
    let shares = |a: &Job, b: &Job| (0..100).any(|_| Arc::ptr_eq(&a.kernel().unwrap(), &b.kernel().unwrap()));
    assert!(shares(&named("", "B36/S23History"), &named("", "HighLifeHistory")));
    assert!(!shares(&named("", "B36/S23History"), &named("", "LifeHistory")));
}

#[test]
fn a_generation_that_is_broken_off_changes_nothing() {
    let raised = Interrupt::new();
    raised.raise();
    let rule = parse_rule("R9,C0,M1,S100..190,B120..160,NM").unwrap();
    let soup = Pattern::from(Soup::new(1, 200, 90));
    for (kind, board) in [
        (EngineKind::Dense, Topology::torus(200, 90)),
        (EngineKind::Sparse, Topology::torus(200, 90)),
        (EngineKind::Sparse, Topology::unbounded()),
    ] {
        let job = Job::new(&Universe::new(Arc::new(board), rule.clone()).unwrap(), &Resources::default()).unwrap();
        let [mut tested, mut reference] = [kind, EngineKind::Reference].map(|kind| start(kind, &job, &soup).unwrap());
        for _ in 0..3 {
            assert_eq!(tested.advance(&1.into(), Deadline::new(&raised)).unwrap(), 0);
            for engine in [&mut tested, &mut reference] {
                while engine.advance(&1.into(), Deadline::new(&Interrupt::new())).unwrap().is_zero() {}
            }
            let expected = crate::pattern::store::Body::copy(reference.cells(), 2, job.budget()).unwrap();
            assert!(expected.has_same_cells(tested.cells(), &Default::default()), "{kind:?}");
        }
    }
}

/// The job with a synchrony below 1, and with noise too if its rule allows that.
pub(super) fn by_chance(job: Job, seed: u64) -> Job {
    let noise = (job.rule.states() == 2).then_some(0.03);
    Job { chance: Some(Chance { synchrony: Some(0.8), noise, seed }), ..job }
}

#[test]
fn chance_on_every_kernel_and_finite_topology() {
    for (seed, rule) in (0..).zip(RULES.into_iter().chain(BIRTH_ON_ZERO)) {
        for board in ["P70,37", "T64,9", "T3,2", "T50+7,11", "K63*,10", "C29,12", "S17"] {
            let job = by_chance(named(board, rule), seed);
            agree_with_reference(seed, &job, job.board.area(), 3, &[EngineKind::Auto]);
        }
    }
}

#[test]
fn chance_on_many_panels_and_threads() {
    for (board, rule) in [
        ("T1100,960", "B3/S23"),
        ("P5,4200", "345/2/4"),
        ("T2200,1", "Rule 30"),
        ("T127,17", "B3/S23"),
        ("T270,251", "R2,C2,S5-9,B7-8"),
    ] {
        let job = by_chance(named(board, rule), 1);
        let pattern = scatter(&mut ChaCha8Rng::seed_from_u64(1), job.board.area(), &*job.rule);
        compare(EngineKind::Reference, &job, &pattern, &[2], &[EngineKind::Dense]);
    }
}

#[test]
fn chances_of_every_size_in_any_generation() {
    for (seed, chance) in (0..).zip([0.0, 1e-300, 1e-3, 0.25, 0.5, 1.0 / 3.0, 1.0 - f64::EPSILON, 1.0]) {
        for (synchrony, noise) in [(Some(chance), None), (None, Some(chance))] {
            let job = Job { chance: Some(Chance { synchrony, noise, seed }), ..named("T130,20", "B3/S23") };
            let mut pattern = scatter(&mut ChaCha8Rng::seed_from_u64(seed), job.board.area(), &*job.rule);
            pattern.generation = (u64::MAX - 1).into();
            compare(EngineKind::Reference, &job, &pattern, &[1, 3], &[EngineKind::Dense]);
        }
    }
}
