//! Random rules, boards and soups, run by every engine and by Golly's `bgolly`.
//!
//! The cases are seeded. Without `bgolly` each test says that it was skipped, or fails if `CI` is set.

mod bgolly;
#[path = "../common/mod.rs"]
mod common;
mod random;

use bgolly::Golly;
use random::Random;

/// A suffix for each way of joining edges, on boards wide enough for the soups.
fn boards(random: &mut Random) -> Vec<String> {
    let (w, h, shift) = (random.between(12, 70), random.between(12, 20), random.between(1, 11));
    let (even_w, even_h, odd_w) = (w + w % 2, h + h % 2, w | 1);
    vec![
        format!(":P{w},{h}"),
        format!(":T{w},{h}"),
        format!(":T{w}+{shift},{h}"),
        format!(":T{w}-{shift},{h}"),
        format!(":T{w},{h}+{shift}"),
        format!(":T{w},{h}-{shift}"),
        format!(":K{w}*,{h}"),
        format!(":K{w},{h}*"),
        format!(":K{even_w}*+{shift},{h}"),
        format!(":K{odd_w}*+1,{h}"),
        format!(":K{w},{even_h}*-1"),
        format!(":C{w},{h}"),
        format!(":S{h}"),
        format!(":P0,{h}"),
        format!(":P{w},0"),
        format!(":T0,{h}"),
        format!(":T{w},0"),
    ]
}

/// The suffix of a random board. Half of the time it is empty, for unbounded space.
fn any_board(random: &mut Random) -> String {
    let boards = boards(random);
    if random.chance(50) { String::new() } else { random.pick(&boards).clone() }
}

/// Compares `cases` rules that `make` invents, each on a random board.
fn compare_family(seed: u64, algorithm: &str, cases: usize, make: impl Fn(&mut Random) -> String) {
    let Some(golly) = Golly::find() else { return };
    let random = &mut Random::new(seed);
    for _ in 0..cases {
        golly.compare(algorithm, &(make(random) + &any_board(random)), random);
    }
}

#[test]
fn every_topology() {
    let Some(golly) = Golly::find() else { return };
    let random = &mut Random::new(1);
    for _ in 0..2 {
        for board in boards(random) {
            golly.compare("QuickLife", &format!("B3/S23{board}"), random);
            // A rule without any symmetry notices a neighbour that is in the wrong place.
            golly.compare("QuickLife", &format!("{}{board}", random.map(86, false)), random);
            golly.compare("Generations", &format!("345/2/4{board}"), random);
        }
    }
}

#[test]
fn tiny_boards() {
    let Some(golly) = Golly::find() else { return };
    let random = &mut Random::new(2);
    for board in ["P1,1", "T1,1", "T2,1", "T3+1,2", "T1,4-1", "K2*+1,2", "K1,3*", "C1,2", "C2,2", "S1", "S2", "S3"] {
        for _ in 0..3 {
            golly.compare("QuickLife", &format!("{}:{board}", random.map(86, false)), random);
        }
    }
}

#[test]
fn life_like_rules_in_every_spelling() {
    compare_family(3, "QuickLife", 40, |random| {
        let (b, s) = (random.counts(1, 8), random.counts(0, 8));
        let spellings = [format!("B{b}/S{s}"), format!("b{b}s{s}"), format!("S{s}/B{b}"), format!("{s}/{b}")];
        random.pick(&spellings).clone()
    });
}

#[test]
fn isotropic_rules() {
    compare_family(4, "QuickLife", 60, |random| format!("B{}/S{}", random.hensel(1), random.hensel(0)));
}

#[test]
fn hexagonal_and_von_neumann_rules() {
    compare_family(5, "QuickLife", 40, |random| {
        let (letter, most) = *random.pick(&[('H', 6), ('V', 4), ('h', 6)]);
        format!("B{}/S{}{letter}", random.counts(1, most), random.counts(0, most))
    });
}

#[test]
fn map_rules() {
    compare_family(6, "QuickLife", 30, |random| {
        let digits = *random.pick(&[86, 22, 6]);
        random.map(digits, false) + *random.pick(&["", "=="])
    });
}

#[test]
fn wolfram_rules() {
    compare_family(7, "QuickLife", 30, |random| format!("W{}", 2 * random.between(0, 127)));
}

/// These rules are compared only in unbounded space. On a finite board `life` runs them literally, and Golly does not.
#[test]
fn birth_on_zero() {
    let Some(golly) = Golly::find() else { return };
    let random = &mut Random::new(8);
    for _ in 0..10 {
        for rule in [
            format!("B0{}/S{}", random.counts(1, 8), random.counts(0, 8)),
            format!("B0{}/S{}", random.hensel(1), random.hensel(0)),
            format!("B0{}/S{}H", random.counts(1, 6), random.counts(0, 6)),
            format!("B0{}/S{}V", random.counts(1, 4), random.counts(0, 4)),
            random.map(86, true),
        ] {
            golly.compare("QuickLife", &rule, random);
        }
    }
}

#[test]
fn generations_rules() {
    compare_family(9, "Generations", 50, |random| {
        let states = *random.pick(&[2, 3, 3, 4, 5, 8, 9, 25, 256]);
        match random.between(0, 6) {
            0 => format!("{}/{}/{states}", random.counts(0, 8), random.counts(1, 8)),
            1 => format!("{}/{}/{states}", random.hensel(0), random.hensel(1)),
            2 => format!("{}/{}/{states}H", random.counts(0, 6), random.counts(1, 6)),
            3 => format!("{}/{}/{states}V", random.counts(0, 4), random.counts(1, 4)),
            map => format!("{}/{states}", random.map([86, 22, 6][map - 4], false)),
        }
    });
}

#[test]
fn larger_than_life_rules() {
    let Some(golly) = Golly::find() else { return };
    let random = &mut Random::new(10);
    for _ in 0..40 {
        let range = random.between(1, 6);
        let states = *random.pick(&[0, 1, 2, 3, 7]);
        let middle = random.between(0, 1);
        // The smallest of the three neighbourhoods has this many cells.
        let cells = 2 * range * (range + 1);
        let [(s1, s2), (b1, b2)] = [(); 2].map(|()| (random.between(1, cells / 2), random.between(cells / 2, cells)));
        let rule = match *random.pick(&["M", "N", "C", "five numbers"]) {
            "five numbers" => format!("{range},{b1},{b2},{s1},{s2}"),
            shape => format!("R{range},C{states},M{middle},S{s1}..{s2},B{b1}..{b2},N{shape}"),
        };
        // Golly has only planes and tori for these rules.
        let boards = boards(random);
        let board = *random.pick(&["", &boards[0], &boards[1]]);
        golly.compare("Larger than Life", &(rule + board), random);
    }
}

#[test]
fn built_in_rules_that_golly_has_as_files() {
    let Some(golly) = Golly::find() else { return };
    let random = &mut Random::new(11);
    for rule in ["LifeHistory", "WireWorld", "BriansBrain"].repeat(8) {
        golly.compare_with_bundled(&(rule.to_owned() + &any_board(random)), random);
    }
}

#[test]
fn the_files_that_come_with_golly_are_found() {
    let Some(golly) = Golly::find() else { return };
    let random = &mut Random::new(14);
    for rule in ["Langtons-Loops", "Codd", "Banks-I", "Worm-1040512"] {
        golly.compare_with_bundled(rule, random);
    }
    assert_eq!(life::parse_rule("langton's loops").unwrap().name(), "Langtons-Loops");
}

#[test]
#[cfg(unix)]
fn without_golly_the_error_says_where_its_files_come_from() {
    let scratch = common::Scratch::new();
    let mut command = scratch.command("run -p glider -r Langtons-Loops");
    let output = command.env("PATH", scratch.folder()).env("XDG_DATA_DIRS", scratch.folder()).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("golly.sourceforge.io"), "{output:?}");
}

#[test]
fn von_neumanns_rules() {
    let Some(golly) = Golly::find() else { return };
    let random = &mut Random::new(15);
    for rule in ["JvN29", "Nobili32", "Hutton32"] {
        golly.compare_all_states("JvN", rule, 300, 1, random);
        golly.compare_all_states("JvN", rule, 100, 6, random);
        for _ in 0..4 {
            golly.compare("JvN", &(rule.to_owned() + &any_board(random)), random);
        }
    }
}

/// Golly is given the spelling that the library writes. The odd rules have birth on zero, so all are run in unbounded
/// space.
#[test]
fn elementary_rules() {
    let Some(golly) = Golly::find() else { return };
    let random = &mut Random::new(16);
    for number in [0, 1, 30, 45, 73, 110, 129, 184, 255] {
        golly.compare("QuickLife", &life::parse_rule(&format!("Rule {number}")).unwrap().name(), random);
    }
}

#[test]
fn a_second_symmetry_in_a_table() {
    let Some(golly) = Golly::find() else { return };
    let random = &mut Random::new(17);
    for (first, second) in [("none", "rotate4"), ("permute", "none"), ("rotate4", "permute")] {
        golly.write_rule("Table", &format!("{}symmetries:{second}\n", random.table("vonNeumann", 4, first)));
        golly.compare("RuleLoader", "Table", random);
    }
}

#[test]
fn tables_in_every_neighborhood_and_symmetry() {
    let Some(golly) = Golly::find() else { return };
    let random = &mut Random::new(12);
    for (neighborhood, neighbors, symmetries) in [
        ("Moore", 8, "none rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal permute"),
        ("vonNeumann", 4, "none rotate4 rotate4reflect reflect_horizontal permute"),
        ("hexagonal", 6, "none rotate2 rotate3 rotate6 rotate6reflect permute"),
        ("oneDimensional", 2, "none reflect permute"),
    ] {
        for symmetry in symmetries.split(' ').flat_map(|symmetry| [symmetry; 3]) {
            golly.write_rule("Table", &random.table(neighborhood, neighbors, symmetry));
            golly.compare("RuleLoader", &format!("Table{}", any_board(random)), random);
        }
    }
}

#[test]
fn trees() {
    let Some(golly) = Golly::find() else { return };
    let random = &mut Random::new(13);
    for neighbors in [4, 8].repeat(8) {
        golly.write_rule("Tree", &random.tree(neighbors));
        golly.compare("RuleLoader", &format!("Tree{}", any_board(random)), random);
    }
}
