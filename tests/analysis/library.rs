//! Each built-in pattern does what its description says. The claims are read from the description's own words.

use std::cell::LazyCell;
use std::collections::HashSet;

use life::{BuiltinPattern, Count, EngineKind, Identity, Kind, Pattern, Point, Simulation, identify, parse_rule};

use crate::{GLIDER, cells, pattern, unbounded};

const LIFE: &str = "B3/S23";

/// Turns of phrase, and the same in words that [`first_claim`] knows.
const PHRASES: [(&str, &str); 7] = [
    ("half the speed of light", "c/2"),
    ("the speed of light", "c"),
    ("one cell down and right", "c/4"),
    ("two cells in 7 generations", "2c/7, period 7"),
    ("a row of ten cells", "a row"),
    ("grow for ever: a glider", "be a gun: a glider"),
    ("leaves a wide trail", "is a puffer"),
];

#[derive(Clone, Debug, PartialEq)]
enum Claim {
    Kind(Kind),
    Period(u64),
    Speed(String),
    Direction(String),
    Lifespan(u64),
    Cells(u64),
    FinalCells(u64),
    Square(u64),
    GrowsQuadratically,
    /// It eats a glider on this many lanes.
    Eats(u64),
    /// It turns its glider through this many degrees.
    Turns(u64),
    /// It is two copies of itself after this many generations.
    Doubles(u64),
    OnlyUpperWireConducts,
}

fn number(word: &str) -> Option<u64> {
    let words = ["single", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    words.into_iter().zip(1..).find(|(known, _)| *known == word).map(|(_, value)| value).or(word.parse().ok())
}

/// The claim that these words start with, and how many of them it takes.
fn first_claim(words: &[&str]) -> Option<(Claim, usize)> {
    Some(match *words {
        ["still", "life", ..] => (Claim::Kind(Kind::StillLife), 2),
        ["oscillator", ..] => (Claim::Kind(Kind::Oscillator), 1),
        ["spaceship", ..] => (Claim::Kind(Kind::Spaceship), 1),
        ["gun", ..] => (Claim::Kind(Kind::Gun), 1),
        ["puffer" | "rake", ..] => (Claim::Kind(Kind::Puffer), 1),
        ["dies" | "vanish", ..] => (Claim::Kind(Kind::Dies), 1),
        ["period" | "every", n, ..] => (Claim::Period(number(n)?), 2),
        [speed, ..] if speed == "c" || speed.contains("c/") => (Claim::Speed(speed.to_owned()), 1),
        [way @ ("orthogonal" | "diagonal" | "oblique"), "spaceship" | "puffer", ..] => {
            (Claim::Direction(way.to_owned()), 1)
        }
        [n, "generation" | "generations", ..] => (Claim::Lifespan(number(n)?), 2),
        [n, "cell" | "cells", ..] => (Claim::Cells(number(n)?), 2),
        ["leave", n] => (Claim::FinalCells(number(n)?), 2),
        [size, "square", ..] => (Claim::Square(number(size.split_once('x')?.0)?), 2),
        ["quadratically", ..] => (Claim::GrowsQuadratically, 1),
        ["swallows", "a", "glider", "on", "any", "of", n, "lanes", ..] => (Claim::Eats(number(n)?), 8),
        ["swallows", "a", "glider", ..] => (Claim::Eats(1), 3),
        [n, "degrees", ..] => (Claim::Turns(number(n)?), 2),
        ["two", "copies", "of", "themselves", "in", n, ..] => (Claim::Doubles(number(n)?), 6),
        ["the", "upper", "passes", "an", "electron", ..] => (Claim::OnlyUpperWireConducts, 5),
        _ => return None,
    })
}

/// Only the first kind named is the pattern's own. A period with no kind is an oscillator's.
fn claims(description: &str) -> Vec<Claim> {
    let text = PHRASES.iter().fold(description.to_lowercase(), |text, &(phrase, plain)| text.replace(phrase, plain));
    let words: Vec<&str> = text.split([' ', '-']).map(|word| word.trim_end_matches(['.', ',', ':'])).collect();
    let is_kind = |claim: &Claim| matches!(claim, Claim::Kind(_));
    let mut found: Vec<Claim> = Vec::new();
    let mut next = 0;
    while next < words.len() {
        let Some((claim, length)) = first_claim(&words[next..]) else {
            next += 1;
            continue;
        };
        if !is_kind(&claim) || !found.iter().any(is_kind) {
            found.push(claim);
        }
        next += length;
    }
    if !found.iter().any(is_kind) && found.iter().any(|claim| matches!(claim, Claim::Period(_))) {
        found.push(Claim::Kind(Kind::Oscillator));
    }
    found
}

/// A built-in in its own rule, with its top left at the origin.
fn start(name: &str) -> Simulation {
    let builtin = Pattern::builtin(name).unwrap();
    let rule = builtin.rule().unwrap().to_owned();
    unbounded(&rule, builtin.at(0, 0))
}

fn identity(simulation: &Simulation) -> Identity {
    identify(simulation, &100_000.into()).unwrap()
}

fn after(simulation: &Simulation, generations: u64) -> Simulation {
    let mut later = simulation.fork().unwrap();
    later.advance(generations).unwrap();
    later
}

fn points(simulation: &Simulation) -> HashSet<Point> {
    cells(&simulation.snapshot()).into_iter().map(|(cell, _)| cell).collect()
}

fn in_life(live: &HashSet<Point>) -> Simulation {
    unbounded(LIFE, Pattern::from_cells(live.iter().map(|&cell| (cell, 1))))
}

/// Twice the time gives about four times the cells.
fn grows_quadratically(simulation: &Simulation) -> bool {
    let simulation = life::Run::builder()
        .pattern(simulation.snapshot().to_pattern())
        .engine(EngineKind::HashLife)
        .simulation()
        .unwrap();
    let population = |generations: u64| after(&simulation, generations).snapshot().population().to_f64();
    (3.7..4.3).contains(&(population(1 << 15) / population(1 << 14)))
}

/// The most lanes, from any one direction, on which a glider vanishes and leaves the eater as it was.
fn lanes_eaten(simulation: &Simulation) -> u64 {
    let glider = points(&unbounded(LIFE, pattern(GLIDER).at(0, 0)));
    let mut most = 0;
    for (x, y) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
        let eater: HashSet<Point> = points(simulation).iter().map(|cell| Point::new(cell.x * x, cell.y * y)).collect();
        let mut eaten = 0;
        for lane in -10..=10 {
            let mut both = eater.clone();
            both.extend(glider.iter().map(|&cell| cell + Point::new(lane - 16, -16)));
            eaten += u64::from(points(&after(&in_life(&both), 120)) == eater);
        }
        most = most.max(eaten);
    }
    most
}

/// The heading of a glider that is clear of all else, and the other cells.
fn glider_and_rest(simulation: &Simulation) -> Option<(Point, HashSet<Point>)> {
    let all = points(simulation);
    all.iter().find_map(|centre| {
        let is_near = |cell: &Point| (cell.x - centre.x).abs() <= 3 && (cell.y - centre.y).abs() <= 3;
        let (near, rest): (HashSet<Point>, HashSet<Point>) = all.iter().copied().partition(is_near);
        if near.len() != 5 {
            return None;
        }
        let found = identify(&in_life(&near), &100.into()).unwrap();
        (found.name() == Some("glider")).then(|| (found.displacement().unwrap(), rest))
    })
}

/// The angle through which the glider turns, if the reflector comes back as it was.
fn turn(simulation: &Simulation) -> Option<u64> {
    let (inward, before) = glider_and_rest(simulation)?;
    let (outward, later) = glider_and_rest(&after(simulation, 300))?;
    (before == later).then_some(90 * (u64::from(inward.x != outward.x) + u64::from(inward.y != outward.y)))
}

/// The copies lie two cells away on either side, along the diagonal.
fn doubles(simulation: &Simulation, generations: u64) -> bool {
    let step = Point::new(2, 2);
    let copies: HashSet<Point> = points(simulation).into_iter().flat_map(|cell| [cell - step, cell + step]).collect();
    points(&after(simulation, generations)) == copies
}

/// The rows in which an electron's head reaches the rightmost column.
fn rows_reached(simulation: &Simulation) -> Vec<i64> {
    let right = points(simulation).iter().map(|cell| cell.x).max().unwrap();
    let mut rows = Vec::new();
    for generations in 0..30 {
        let now = cells(&after(simulation, generations).snapshot());
        rows.extend(now.into_iter().filter(|&(cell, state)| cell.x == right && state == 1).map(|(cell, _)| cell.y));
    }
    rows
}

#[test]
fn claims_are_read_from_the_words() {
    assert_eq!(
        claims("Seven cells that grow for 5206 generations and leave 633."),
        [Claim::Cells(7), Claim::Lifespan(5206), Claim::FinalCells(633)]
    );
    assert_eq!(
        claims("A 20-cell c/2 rake, not a gun: a glider every 8 generations."),
        [Claim::Cells(20), Claim::Speed("c/2".to_owned()), Claim::Kind(Kind::Puffer), Claim::Period(8)]
    );
    assert!(claims("A pretty pattern.").is_empty());
}

#[test]
fn built_ins_do_what_they_say() {
    let is = |count: Option<&Count>, n: u64| count.and_then(Count::to_u64) == Some(n);
    for entry in BuiltinPattern::all() {
        let (name, simulation) = (entry.name(), start(entry.name()));
        // Lazy, since `identify` would spend long on a breeder and not judge it.
        let found = LazyCell::new(|| identity(&simulation));
        let claimed = claims(entry.description());
        assert!(!claimed.is_empty(), "the description of {name} claims nothing that can be checked");
        for claim in claimed {
            let holds = match claim.clone() {
                Claim::Kind(kind) => found.kind() == kind,
                Claim::Period(n) => is(found.period(), n),
                Claim::Speed(speed) => found.speed().is_some_and(|own| own.starts_with(&format!("{speed} "))),
                Claim::Direction(way) => found.speed().is_some_and(|own| own.ends_with(way.as_str())),
                Claim::Lifespan(n) => is(found.lifespan(), n),
                Claim::Cells(n) => simulation.snapshot().population() == n,
                Claim::FinalCells(n) => is(found.final_population(), n),
                Claim::Square(n) => {
                    let bounds = simulation.snapshot().bounds().unwrap();
                    *bounds.width() == n && *bounds.height() == n
                }
                Claim::GrowsQuadratically => grows_quadratically(&simulation),
                Claim::Eats(lanes) => lanes_eaten(&simulation) == lanes,
                Claim::Turns(degrees) => turn(&simulation) == Some(degrees),
                Claim::Doubles(generations) => doubles(&simulation, generations),
                Claim::OnlyUpperWireConducts => rows_reached(&simulation) == [1_i64],
            };
            assert!(holds, "{name}: {claim:?} does not hold");
        }
    }
}

#[test]
fn a_description_names_any_rule_but_life() {
    for entry in BuiltinPattern::all() {
        let named = entry.description().strip_prefix("In ").and_then(|rest| rest.split(',').next()).unwrap_or(LIFE);
        let builtin = Pattern::builtin(entry.name()).unwrap();
        let (said, own) = (parse_rule(named).unwrap(), parse_rule(builtin.rule().unwrap()).unwrap());
        assert_eq!(said.name(), own.name(), "{}", entry.name());
    }
}

#[test]
fn spaceships_keep_their_headings() {
    for (name, x, y) in [
        ("glider", 1, 1),
        ("lwss", -2, 0),
        ("mwss", -2, 0),
        ("hwss", -2, 0),
        ("loafer", -1, 0),
        ("copperhead", 0, -1),
        ("weekender", 0, -2),
    ] {
        assert_eq!(identity(&start(name)).displacement(), Some(Point::new(x, y)), "{name}");
    }
}

#[test]
fn populations_are_the_published_ones() {
    for (name, generations, population) in [
        ("b-heptomino", 148, 28_u64),
        ("pi-heptomino", 173, 55),
        ("herschel", 128, 24),
        ("gosper-glider-gun", 30, 41),
        ("simkin-glider-gun", 120, 41),
    ] {
        assert_eq!(after(&start(name), generations).snapshot().population(), population, "{name}");
    }
}
