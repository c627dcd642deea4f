//! Rules that need no file.

use life::{ErrorKind, Lattice, Point, parse_rule};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{assert_steps, assert_unknown, refusal};

#[test]
fn each_spelling_is_written_back_as_golly_writes_it() {
    let spellings: &[(&str, &[&str])] = &[
        ("B3/S23", &["b3s23", "S23/B3", "s23b3", "B3_S23", "23/3", "B3/23", "3/S23", " B3 / S32 ", "B33/S23", "life"]),
        ("B234/S", &["B234", "b234s", "/234", "Persian rug"]),
        ("B/S", &["/", "b/s", "B"]),
        ("B3678/S34678", &["Day & Night", "day and night", "DAYNIGHT", "day_night"]),
        ("B2-a/S12", &["B2cekin/S12", "12/2-a", "B2-A_S12", "B2ce2ikn/S1ce2", "just-friends"]),
        ("B4aceikny/S1e", &["B4-qjrtwz/S1-c"]),
        ("B23/S", &["B2aceikn3/S", "B2-3/S", "B1-ce23/S"]),
        ("B2/S34H", &["b2s34h", "34/2H", "B2H/S34"]),
        ("B2/S013V", &["013/2v"]),
        ("345/2/4", &["B2/S345/C4", "B2/S345/G4", "B2/S345/4", "g4b2s345", "C4/B2/S345", "Star Wars"]),
        ("34/2c/4", &["B2c/S34/C4"]),
        ("34/2/4H", &["B2/S34H/C4", "B2/S34/C4H", "g4b2s34h"]),
        ("/2/3", &["Brian's Brain", "brian\u{2019}s brain", "B2/S/C3"]),
        ("BriansBrain", &[]),
        ("MAPXISS0Q", &["mapXISS0Q==", "MAPXISS0R"]),
        ("MAPX/S/1Q/4", &["MAPX/S/1Q==/4"]),
        ("W30", &["w030"]),
        ("R5,C0,M1,S34..58,B34..45,NM", &["r5, c2, m1, s34..58, b34..45, nm", "5,34,45,34,58", "Bosco's rule"]),
        ("R2,C0,S2-5,9,B7", &["R2,C2,S9,4-5,2-3,B7-7,NM", "R2,B7,S2-5,3,9"]),
        ("R1,C3,S,B,N#", &["r1,c3,s,b,n#"]),
        ("R2,C0,S2-4,B3,N@C81890", &["R2,C2,S2-4,B3,N@c81890"]),
        ("LifeHistory", &["B3/S23History", "lifehistory", "Life History", "life-history"]),
        ("B36/S23History", &["HighLifeHistory", "23/36history"]),
        ("B2/S34HHistory", &["b2s34hhistory"]),
        ("B3/S23HHistory", &["LifeHHistory"]),
        ("B3/S23VSuper", &["lifevsuper"]),
        ("LifeSuper", &["B3/S23Super", "life super", "Super"]),
        ("B2-a/S12Investigator", &["Just Friends Investigator", "b2-as12investigator"]),
        ("B2o/S2m34H", &["b2os2m34h", "2-op3omp4/2-mpH"]),
        ("B2-p/S3p4-oH", &["B2mo/S3p4mpH"]),
        ("2m/2o/3H", &["B2o/S2m/C3H"]),
        ("R2,C0,S7-18,B9-12,NL", &["r2,c2,s7-18,b9-12,nl"]),
        ("R3,C0,M0,S24..31,B24..28,NG", &["R3,C2,M0,S24..31,B24..28,NG"]),
        ("R1,C3,S2,B3,NW111101111,C1AH", &["r1,c3,s2,b3,nw111101111,c1ah"]),
        ("R1,C3,S2,B3,NW111101111", &["R1,S2,NW111101111,B3,C3"]),
        ("WireWorld", &["wire world"]),
    ];
    for (canonical, others) in spellings {
        for spelling in others.iter().chain([canonical]) {
            assert_eq!(parse_rule(spelling).unwrap().name(), *canonical, "{spelling}");
        }
    }
}

/// Checks that `text` is refused for what tells it from the rule `mended`. Apart from quoting the text, the message
/// must have each of the `values` as a word.
#[track_caller]
fn assert_refused(text: &str, mended: &str, values: &[&str]) {
    assert!(parse_rule(mended).is_ok(), "{mended}");
    let quoted = format!("{text:?}");
    let error = refusal(parse_rule(text), &[&quoted]);
    assert_eq!(error.kind(), ErrorKind::Input, "{error}");
    let message = error.to_string().replacen(&quoted, "", 1);
    let words: Vec<_> = message.split(' ').map(|word| word.trim_end_matches([',', ';', ':'])).collect();
    assert!(values.iter().all(|value| words.contains(value)), "{error}\nshould hold {values:?}");
}

#[test]
fn a_bad_rule_is_refused_with_the_values_that_mend_it() {
    let cases: &[(&str, &str, &[&str])] = &[
        ("", "B3/S23", &["B3/S23"]),
        ("B39/S23", "B38/S23", &["9", "8"]),
        ("B7/S3H", "B6/S3H", &["7", "6"]),
        ("B5/S3V", "B4/S3V", &["5", "4"]),
        ("23", "23/", &["B3/S23"]),
        ("B3/S23/B4", "B3/S23/C4", &["birth"]),
        ("1/2/3/4", "1/2/3", &[]),
        ("B1a/S", "B1c/S", &["'a'", "1", "ce"]),
        ("B8c/S", "B7c/S", &["'c'", "8"]),
        ("B2a2/S", "B2a2c/S", &["2"]),
        ("B2a/S2H", "B2o/S2H", &["'a'", "omp"]),
        ("B1o/S2H", "B1/S2H", &["'o'", "1"]),
        ("B2o/S2V", "B2/S2V", &["'o'", "2"]),
        ("B45/S34L", "R1,C2,S3-4,B4-5,NL", &["R1,C2,S3-4,B4-5,NL"]),
        ("R251,C2,S2,B3,NL", "R250,C2,S2,B3,NL", &["250", "251"]),
        ("R51,C2,S2,B3,NG", "R50,C2,S2,B3,NG", &["50", "51"]),
        ("R1,C2,S17,B3,NG", "R1,C2,S16,B3,NG", &["17", "16"]),
        ("R1,C3,S2,B3,NW111101111,01", "R1,C3,S2,B3,NW111101111,010", &["3", "2"]),
        ("R1,C2,S17,B3,NW111101111,02", "R1,C2,S16,B3,NW111101111,02", &["17", "16"]),
        ("B2H/S3V", "B2/S3V", &["H", "V"]),
        ("B2S345C4", "B2S345/C4", &["/C"]),
        ("23/3/1", "23/3/2", &["2", "256"]),
        ("23/3/257", "23/3/256", &["2", "256"]),
        ("MAPXISS0", "MAPXISS0Q", &["86", "22", "6", "5"]),
        ("MAPXIS!0Q", "MAPXISS0Q", &["A-Z", "a-z", "0-9"]),
        ("Maple", "Mapleleaf", &["86", "22", "6", "2"]),
        ("W31", "W30", &["even"]),
        ("W256", "W254", &["254"]),
        ("R501,C0,M1,S1..1,B1..1,NM", "R500,C0,M1,S1..1,B1..1,NM", &["1", "500"]),
        ("R0,C2,S,B", "R1,C2,S,B", &["1", "500"]),
        ("R1,C257,S,B", "R1,C256,S,B", &["0", "256"]),
        ("R1,C2,S2-3", "R1,C2,S2-3,B", &["B"]),
        ("R1,C2,S2..3,B3..3", "R1,C2,M0,S2..3,B3..3", &["M1", "M0"]),
        ("R1,C2,M1,S2,4,B3", "R1,C2,S2,4,B3", &["M"]),
        ("R1,C2,S3-2,B3", "R1,C2,S2-3,B3", &["\"3-2\""]),
        ("R1,C2,S9,B3", "R1,C2,S8,B3", &["9", "8"]),
        ("R1,C2,S2,B3,NQ", "R1,C2,S2,B3,NC", &["M", "C", "G"]),
        ("R2,C2,S2,B3,N@ff", "R2,C2,S2,B3,N@ffffff", &["6", "2"]),
        ("R1,C2,S2,B3,NW1111", "R1,C2,S2,B3,NW111111111", &["9", "18", "4"]),
        ("1,2,3", "1,2,3,2,3", &["five"]),
        ("B39/S23History", "B38/S23History", &["9", "8"]),
    ];
    for (text, mended, values) in cases {
        assert_refused(text, mended, values);
    }
}

#[test]
fn a_postfix_needs_a_rule_of_two_states() {
    assert_eq!(refusal(parse_rule("StarWarsSuper"), &["Super", "345/2/4", " 4"]).kind(), ErrorKind::Input);
    assert_refused("345/2/4History", "345/2/2History", &["History", "345/2/4", "4"]);
}

#[test]
fn an_unknown_name_is_quoted_safely_and_the_nearest_is_suggested() {
    assert_unknown(parse_rule("HihgLife"), &["\"HihgLife\"", "\"HighLife\""]);
    assert_unknown(parse_rule("Life+"), &["\"Life+\""]);
    assert_unknown(parse_rule("NoSuchRule"), &["\"NoSuchRule\""]);
    assert_unknown(parse_rule("\u{1b}[2J"), &["\\u{1b}"]);
}

#[test]
fn adjacent_cells_count_by_their_places() {
    let steps = |text, cases| assert_steps(&*parse_rule(text).unwrap(), cases);
    steps("B2-a/S12", &[("110 000 000", 0), ("101 000 000", 1), ("110 010 000", 1), ("111 010 000", 0)]);
    steps("B2/SH", &[("101 000 101", 1), ("011 000 100", 0)]);
    steps("B2/SV", &[("111 100 101", 1), ("101 000 000", 0)]);
    steps("B0/S", &[("000 000 000", 1), ("000 010 000", 0)]);
    steps("W2", &[("001 101 111", 1), ("100 000 000", 0), ("000 010 000", 1)]);
    // Bit 1 alone is set: the cell below is the only one alive.
    steps("MAPQAAAAA", &[("000 000 010", 1), ("010 000 000", 0)]);
    for (text, neighbors) in [("B2/S", 8), ("B2/SH", 6), ("B2/SV", 4), ("W30", 3), ("B2/SVHistory", 4)] {
        assert_eq!(parse_rule(text).unwrap().neighborhood().len(), neighbors);
    }
}

#[test]
fn dying_cells_age_and_do_not_count() {
    for text in ["1/2/4", "R1,C4,S1,B2"] {
        let rule = parse_rule(text).unwrap();
        assert!(rule.decays());
        let cases =
            [("123 000 001", 1), ("122 010 000", 1), ("222 010 000", 2), ("110 020 000", 3), ("110 030 000", 0)];
        assert_steps(&*rule, &cases);
    }
    assert_eq!(parse_rule("/2/256").unwrap().next(255, &[0; 8]), 0);
    assert!(!parse_rule("23/3/2").unwrap().decays());
}

#[test]
fn large_neighborhoods_have_their_shapes() {
    for (letter, expected) in [
        ("M", "##### ##### ##.## ##### #####"),
        ("N", "..#.. .###. ##.## .###. ..#.."),
        ("C", ".###. ##### ##.## ##### .###."),
        ("2", "..#.. .###. ##.## .###. ..#.."),
        ("B", ".#.#. #.#.# .#.#. #.#.# .#.#."),
        ("D", "#.#.# .#.#. #...# .#.#. #.#.#"),
        ("+", "..#.. ..#.. ##.## ..#.. ..#.."),
        ("X", "#...# .#.#. ..... .#.#. #...#"),
        ("*", "#.#.# .###. ##.## .###. #.#.#"),
        ("#", ".#.#. ##### .#.#. ##### .#.#."),
        ("H", "###.. ####. ##.## .#### ..###"),
        ("A", "#.#.. .##.. ##.## ..##. ..#.#"),
        ("3", "..#.. ..#.. ##... ...#. ....#"),
        ("@c00801H", "##... ..... ...#. ..... ....#"),
    ] {
        let rule = parse_rule(&format!("R2,C2,S,B,N{letter}")).unwrap();
        let mark = |x, y| if rule.neighborhood().contains(&Point::new(x, y)) { '#' } else { '.' };
        let rows: Vec<String> = (-2..=2).map(|y| (-2..=2).map(|x| mark(x, y)).collect()).collect();
        assert_eq!(rows.join(" "), expected, "N{letter}");
    }
    assert_eq!(parse_rule("R500,C2,S,B1002000").unwrap().neighborhood().len(), 1001 * 1001 - 1);
}

#[test]
fn a_cell_counts_itself_only_under_m1_or_its_own_weight() {
    let totals = |text| parse_rule(text).unwrap().totals().cloned().unwrap();
    assert_eq!(totals("R1,C0,M1,S3..4,B3..3,NM"), totals("R1,C2,S2-3,B3"));
    assert_eq!(totals("R1,C0,M0,S2..3,B3..3,NM"), totals("R1,C2,S2-3,B3"));
    assert_eq!(totals("R1,C2,S7-8,B3,NW111151111"), totals("R1,C2,S2-3,B3"));
    for weights in ["700 0A0 00B", "070000 008200 000083"] {
        let rule = parse_rule(&format!("R1,C2,S2,B4,NW{weights}")).unwrap();
        assert_eq!(rule.neighborhood(), [Point::new(-1, -1), Point::new(1, 1)]);
        assert_steps(&*rule, &[("111 101 111", 1), ("100 000 000", 0), ("100 010 001", 1), ("100 010 000", 0)]);
    }
}

#[test]
fn under_m1_a_count_may_exceed_the_weights_by_one() {
    assert_steps(&*parse_rule("R1,C0,M1,S2..9,B3..3,NW111101111").unwrap(), &[("111 111 111", 1), ("100 010 000", 0)]);
    assert_refused("R1,C0,M1,S2..10,B3..3,NW111101111", "R1,C0,M1,S2..9,B3..3,NW111101111", &["10", "9"]);
    assert_refused("R1,C0,M0,S2..9,B3..3,NW111101111", "R1,C0,M0,S2..8,B3..3,NW111101111", &["9", "8"]);
}

#[test]
fn gaussian_weights_fall_off_from_the_center() {
    let totals = |text| parse_rule(text).unwrap().totals().cloned().unwrap();
    assert_eq!(totals("R1,C2,S5-9,B4-5,NG"), totals("R1,C2,S5-9,B4-5,NW121242121"));
    assert_eq!(totals("R1,C2,M1,S5..9,B4..5,NG"), totals("R1,C2,S5-9,B4-5,NW121252121"));
    let rule = parse_rule("R2,C2,S10,B8,NG").unwrap();
    let cases = [("01000 00100 00000 00000 00000", 1), ("00000 00000 00100 00000 00001", 1)];
    assert_steps(&*rule, &cases);
    assert_steps(&*rule, &[("10000 00100 00000 00000 00000", 0), ("00000 00000 00100 00000 00010", 0)]);
}

#[test]
fn the_weight_of_a_state_multiplies_that_of_a_place() {
    let rule = parse_rule("R1,C4,S8,B7,NW120020009,0231").unwrap();
    assert_steps(&*rule, &[("320 000 000", 1), ("120 000 003", 1), ("120 000 000", 0), ("320 020 000", 3)]);
    assert_steps(&*rule, &[("010 010 000", 1), ("020 010 000", 2)]);
    assert!(!rule.decays() && rule.totals().is_none());
    // Here dead cells count, and the first weight is a letter.
    assert_steps(&*parse_rule("R1,C2,S,B23,NW110000001,B1").unwrap(), &[("100 000 000", 1), ("110 000 000", 0)]);
}

#[test]
fn a_triangle_has_the_neighbors_that_touch_it() {
    let rule = parse_rule("R1,C2,S,B12,NL").unwrap();
    let mark = |x, y| if rule.neighborhood().contains(&Point::new(x, y)) { '#' } else { '.' };
    let rows: Vec<String> = (-1..=1).map(|y| (-2..=2).map(|x| mark(x, y)).collect()).collect();
    assert_eq!(rows.join(" "), "##### ##.## .###.");
    assert_eq!(parse_rule("R3,C2,S,B,NL").unwrap().neighborhood().len(), 72);
    for (ending, lattice) in [
        ("L", Lattice::Triangular),
        ("@58L", Lattice::Triangular),
        ("W010101000,01L", Lattice::Triangular),
        ("LSuper", Lattice::Triangular),
        ("W110101011,01H", Lattice::Hexagonal),
        ("G", Lattice::Square),
    ] {
        assert_eq!(parse_rule(&format!("R1,C2,S1,B2,N{ending}")).unwrap().lattice(), lattice, "{ending}");
    }
}

#[test]
fn hexagonal_letters_say_how_far_apart_the_neighbors_are() {
    // Going round a hexagon, these are the places of its neighbours in a picture.
    let ring = [0, 1, 6, 10, 9, 4];
    let shapes = [
        ("2o", "110000"),
        ("2m", "101000"),
        ("2p", "100100"),
        ("3o", "111000"),
        ("3m", "110100"),
        ("3m", "101100"),
        ("3p", "101010"),
        ("4o", "001111"),
        ("4m", "010111"),
        ("4p", "011011"),
    ];
    for (given, _) in shapes {
        let rule = parse_rule(&format!("B{given}/SH")).unwrap();
        for ((name, shape), turn) in shapes.into_iter().flat_map(|shape| (0..6).map(move |turn| (shape, turn))) {
            let mut picture = *b"001 000 100";
            (turn..).zip(shape.bytes()).for_each(|(place, state)| picture[ring[place % 6]] = state);
            assert_steps(&*rule, &[(str::from_utf8(&picture).unwrap(), (name == given).into())]);
        }
    }
}

#[test]
fn electrons_run_along_wires() {
    let cases = [("100 030 000", 1), ("111 030 000", 3), ("000 010 000", 2), ("110 020 000", 3), ("110 000 000", 0)];
    assert_steps(&*parse_rule("WireWorld").unwrap(), &cases);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_refused_or_has_a_stable_spelling(
        text in prop_oneof![
            "[BSGbs/_]?[0-9a-ek\\-é²]{0,4}[/sS_]{0,2}[0-8cewomp\\-]{0,4}(/[Cg]?[0-9]{0,3})?[HV]?(History|Super|Investigator)?",
            "R[0-3](,C[0-4])?(,M[01])?,S[0-4,.\\-]{0,5},B[0-4,.\\-]{0,4}(,N[MNHLG@W#é][0-9a-f]{0,9})?",
            "R1,C[2-3],S[0-9]{0,2},B[0-9],NW[0-9a-f]{9}(,[0-9a-f]{0,3})?[HL]?",
            "MAP[A-Za-z0-9+/=é]{5,7}(/[0-9]{1,2})?",
            "\\PC{0,12}",
        ]
    ) {
        if let Ok(rule) = parse_rule(&text) {
            prop_assert_eq!(parse_rule(&rule.name()).unwrap().name(), rule.name());
            prop_assert!(usize::from(rule.next(1, &vec![1; rule.neighborhood().len()])) < rule.states());
        }
    }
}
