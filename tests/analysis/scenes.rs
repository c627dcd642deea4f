//! Random scenes of known objects, on every kind of board: they are listed, counted and found exactly.

use std::collections::{BTreeMap, BTreeSet};

use life::{
    Board, Census, Configuration, EngineKind, Finds, Flip, Kind, Life, Object, Part, Pattern, Point, Resources,
    Rotation, Run, Simulation, Soup, Topology, objects,
};
use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use crate::pattern;

/// Objects with their periods. Some are in several pieces in most phases, and some have sparks that die.
const KNOWN: [(&str, u64); 13] = [
    ("block", 1),
    ("eater-1", 1),
    ("aircraft-carrier", 1),
    ("blinker", 2),
    ("beacon", 2),
    ("pulsar", 3),
    ("figure-eight", 8),
    ("pentadecathlon", 15),
    ("queen-bee-shuttle", 30),
    ("twin-bees-shuttle", 46),
    ("glider", 4),
    ("mwss", 4),
    ("schick-engine", 12),
];

const BOARDS: [&str; 10] =
    ["", "P180,180", "T180,180", "T180+7,180", "K180*,180", "K180,180*+1", "C180,180", "S180", "T0,180", "T180,0"];

/// The room that each object has, of which a board holds 3x3.
const PLOT: i64 = 60;

type Cells = BTreeSet<(i64, i64)>;

fn board(suffix: &str) -> Topology {
    if suffix.is_empty() { Topology::unbounded() } else { suffix.parse().unwrap() }
}

fn cells_of(pattern: &Pattern) -> Cells {
    pattern.cells().unwrap().map(|(cell, _)| (cell.x, cell.y)).collect()
}

/// The cells of the board that a pattern stands for, if its top left corner is at `x` and `y`.
fn laid_on(board: &Topology, pattern: &Pattern, x: i64, y: i64) -> Cells {
    let wrap = |(x, y)| board.wrap(Point::new(x, y)).map(|cell| (cell.x, cell.y)).unwrap();
    cells_of(&pattern.at(x, y)).into_iter().map(wrap).collect()
}

fn posed(name: &str, phase: u64, flip: Option<Flip>, rotation: Option<Rotation>) -> Pattern {
    let part = flip.into_iter().fold(Part::named(name).phase(phase), Part::flip);
    Run::builder().part(rotation.into_iter().fold(part, Part::rotate)).configuration().unwrap().pattern().clone()
}

struct Scene {
    board: Topology,
    start: Configuration,
    /// The name of each object, and its cells on the board.
    objects: BTreeSet<(&'static str, Cells)>,
}

/// A scene whose objects often lie across the joins, or else close to the dead edges.
fn scene(suffix: &str, seed: u64) -> Scene {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut below = |limit: u64| random.next_u64() % limit;
    let board = board(suffix);
    // The plots are centred on the top and left edges if those are joined. A corner of a sphere or a cross-surface is a
    // point around which space is not flat, so no object lies on one.
    let first = if suffix.starts_with('P') { -60 } else { -90 };
    let mut objects = BTreeSet::new();
    for (column, row) in (0..3).flat_map(|column| (0..3).map(move |row| (column, row))) {
        let is_corner = (column, row) == (0, 0) && suffix.starts_with(['S', 'C']);
        let is_taken = column == 0 && suffix.starts_with('S');
        if is_corner || is_taken {
            continue;
        }
        let (name, period) = KNOWN[below(KNOWN.len() as u64) as usize];
        let rotation = [None, Some(Rotation::Quarter), Some(Rotation::Half), Some(Rotation::ThreeQuarters)];
        let object = posed(name, below(period), (below(2) == 0).then_some(Flip::X), rotation[below(4) as usize]);
        let bounds = object.bounds().unwrap();
        let mut corner = |plot: i64, side: &life::Count| {
            first + PLOT * plot - side.to_u64().unwrap() as i64 / 2 + below(5) as i64 - 2
        };
        objects.insert((name, laid_on(&board, &object, corner(column, bounds.width()), corner(row, bounds.height()))));
    }
    let all = objects.iter().flat_map(|(_, cells)| cells).map(|&(x, y)| (Point::new(x, y), 1));
    Scene { board, start: Configuration::new(board, Life, Pattern::from_cells(all)).unwrap(), objects }
}

fn simulation(start: &Configuration) -> Simulation {
    Simulation::of(start, EngineKind::Auto, &Resources::default()).unwrap()
}

/// The cells that a row gives, by its `rle`, `x` and `y` alone.
fn pasted(object: &Object, board: &Topology) -> Cells {
    let bounds = object.bounds();
    laid_on(board, &pattern(object.rle()), bounds.x().to_i64().unwrap(), bounds.y().to_i64().unwrap())
}

#[test]
fn scenes_are_listed_exactly() {
    let code = |name| Run::builder().pattern_named(name).identify().unwrap().apgcode().unwrap().to_owned();
    let names: BTreeMap<_, _> = KNOWN.iter().map(|(name, _)| (code(*name), *name)).collect();
    for (suffix, seed) in BOARDS.into_iter().cycle().zip(0..40) {
        let Scene { board, start, objects: wanted } = scene(suffix, seed);
        let listed = objects(&simulation(&start)).unwrap();
        let name = |object: &Object| object.apgcode().and_then(|code| names.get(code)).copied().unwrap_or("?");
        let found: BTreeSet<_> = listed.iter().map(|object| (name(object), pasted(object, &board))).collect();
        assert!(found == wanted && listed.len() == wanted.len(), "{suffix}, seed {seed}: {listed:#?}");
        assert!(listed.is_sorted_by_key(|object| (object.bounds().y(), object.bounds().x())));
        for object in &listed {
            assert_eq!(cells_of(object.configuration().unwrap().pattern()), pasted(object, &board));
            // The row is the whole object, even across a join.
            let alone = Run::builder().pattern(pattern(object.rle())).identify().unwrap();
            assert_eq!((alone.apgcode(), alone.displacement()), (object.apgcode(), object.displacement()));
        }
    }
}

#[test]
fn scenes_are_found_exactly() {
    for (suffix, seed) in BOARDS.into_iter().cycle().zip(100..120) {
        let Scene { board, start, objects } = scene(suffix, seed);
        // A block or a blinker is also found as a piece of a larger object.
        for (name, _) in KNOWN.into_iter().filter(|(name, _)| !["block", "blinker"].contains(name)) {
            let mut found = Vec::new();
            let finds = Finds::new(&start, &pattern(name), false, &Resources::default()).unwrap();
            let visit = |find: life::Find| {
                let part = posed(name, find.phase(), find.flip(), find.rotation());
                found.push(laid_on(&board, &part, find.x().to_i64().unwrap(), find.y().to_i64().unwrap()));
                Ok(())
            };
            finds.for_each(visit).unwrap();
            found.sort();
            let wanted = objects.iter().filter(|(own, _)| *own == name).map(|(_, cells)| cells.clone());
            assert_eq!(found, Vec::from_iter(wanted), "{name} on {suffix}, seed {seed}");
        }
    }
}

/// The reference for the search in the tree tries every variant at every cell.
#[test]
fn finds_in_soups_are_those_of_brute_force() {
    for seed in 0..6 {
        let mut soup = Simulation::new(Topology::unbounded(), Life, Soup::new(seed, 150, 150).density(0.3)).unwrap();
        soup.advance(20 * seed).unwrap();
        let whole = Configuration::new(Topology::unbounded(), Life, soup.snapshot().to_pattern()).unwrap();
        let cells = cells_of(whole.pattern());
        for (name, period) in [("cell", 1), ("block", 1), ("blinker", 2), ("glider", 4), ("o8bo!", 1), ("o40$o!", 1)] {
            let mut wanted = BTreeSet::new();
            let rotations = [None, Some(Rotation::Quarter), Some(Rotation::Half), Some(Rotation::ThreeQuarters)];
            let turns = [None, Some(Flip::X)].into_iter().flat_map(|flip| rotations.map(|rotation| (flip, rotation)));
            for (phase, (flip, rotation)) in turns.flat_map(|turn| (0..period).map(move |phase| (phase, turn))) {
                let variant = cells_of(&posed(name, phase, flip, rotation));
                let (left, top) = *variant.first().unwrap();
                for (x, y) in &cells {
                    let placed: Cells =
                        variant.iter().map(|(own_x, own_y)| (x + own_x - left, y + own_y - top)).collect();
                    let mut around =
                        placed.iter().flat_map(|(x, y)| (0..9).map(move |n| (x + n % 3 - 1, y + n / 3 - 1)));
                    if around.all(|cell| cells.contains(&cell) == placed.contains(&cell)) {
                        wanted.insert(placed);
                    }
                }
            }
            let finds = Finds::new(&whole, &pattern(name), false, &Resources::default()).unwrap();
            let mut found: Vec<_> =
                finds.configurations().unwrap().iter().map(|each| cells_of(each.pattern())).collect();
            found.sort();
            assert!(found == Vec::from_iter(wanted), "{name}, seed {seed}");
        }
    }
}

#[test]
fn the_rows_of_any_generation_give_its_cells_back() {
    let boards = ["", "P40,30", "T40,30", "T40+3,30", "K40*,30", "C40,30", "S30", "T0,30", "T7,5"];
    let rules = ["Life", "HighLife", "B2-a/S12", "345/2/4", "B2/S34H", "R2,C2,S6-9,B7-8", "B013/S2"];
    for seed in 0..63 {
        let suffix = boards[seed as usize % boards.len()];
        let rule = format!("{}:{suffix}", rules[seed as usize % rules.len()]);
        let run = Run::builder().rule(&rule).seed(seed).soup_size(7, 5).generations(3 * seed % 50);
        let run = match suffix {
            "" => run.topology(life::TopologyKind::Unbounded),
            "T7,5" => run,
            _ => run.soup_size(30, 30),
        };
        let mut wanted: Vec<_> = run.frames().unwrap().last().unwrap().unwrap().pattern().cells().unwrap().collect();
        let mut found = Vec::new();
        for object in run.objects().unwrap() {
            let bounds = object.bounds();
            let cells = pattern(object.rle()).at(bounds.x(), bounds.y()).cells().unwrap();
            found.extend(cells.map(|(cell, state)| (board(suffix).wrap(cell).unwrap(), state)));
        }
        [&mut found, &mut wanted].into_iter().for_each(|cells| cells.sort_by_key(|(cell, _)| (cell.y, cell.x)));
        assert!(found == wanted, "{rule}, seed {seed}");
    }
}

#[test]
fn a_settled_board_has_nothing_active_and_its_census_is_its_listing() {
    for (suffix, seed) in ["T40,40", "P40,40", "K40*,40", "C40,40", "S40"].into_iter().cycle().zip(0..30) {
        let ash = Run::builder().rule(format!("Life:{suffix}")).seed(seed).settled().unwrap();
        let listed = objects(&simulation(&ash)).unwrap();
        assert!(listed.iter().all(|object| object.kind() != Kind::Active), "{suffix}, seed {seed}: {listed:#?}");
        let mut counts = BTreeMap::new();
        listed.iter().filter_map(Object::apgcode).for_each(|code| *counts.entry(code).or_insert(0) += 1);
        let census = Census::of(&simulation(&ash), &100_000.into()).unwrap();
        let coded = census.rows().into_iter().filter(|row| !row.apgcode().starts_with("edge_"));
        assert_eq!(BTreeMap::from_iter(coded.map(|row| (row.apgcode(), row.count()))), counts, "{suffix}, seed {seed}");
    }
}

#[test]
fn scenes_run_backwards_and_forwards_again() {
    for (suffix, seed) in BOARDS.into_iter().cycle().zip(200..210) {
        let start = scene(suffix, seed).start;
        let earlier = Run::builder().start(&start).earlier(7_u64).unwrap();
        let mut again = simulation(&earlier);
        again.advance(7).unwrap();
        assert_eq!(cells_of(&again.snapshot().to_pattern()), cells_of(start.pattern()), "{suffix}, seed {seed}");
    }
}
