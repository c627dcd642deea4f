//! Rules that are known by a name or a number.

use life::{Bounds, Pattern, Simulation, Topology, parse_rule};

use crate::{assert_unknown, next, refusal};

#[test]
fn names_mean_what_they_mean_in_mcell_and_lifeviewer() {
    for (name, spelling) in [
        ("Faders", "2/2/25"),
        ("LivingOnTheEdge", "345/3/6"),
        ("Ebb&Flow II", "012468/37/18"),
        ("Vote 4/5", "B4678/S35678"),
        ("Weighted Brain", "R1,C3,S3-4,7,B4-5,8,NW2323D3232"),
        ("Conway", "B3/S23"),
        ("Conway--", "B3/S2-ei3"),
        ("conway++", "B3/S234c"),
        ("Conway--History", "B3/S2-ei3History"),
        ("HighLife-History", "B36/S23History"),
        ("LeapLife", "B2n3/S23-q"),
        ("History", "LifeHistory"),
        ("StateInvestigator", "LifeInvestigator"),
        ("JvN-29", "JvN29"),
        ("JvN-32", "Nobili32"),
        ("hutton32", "Hutton32"),
    ] {
        assert_eq!(parse_rule(name).unwrap().name(), spelling, "{name}");
    }
    refusal(parse_rule("InverseLife"), &["B0123478/S34678", "MCell", "B012345678/S34678", "LifeViewer"]);
    assert_unknown(parse_rule("Life--"), &["Life--"]);
}

#[test]
fn an_elementary_rule_follows_the_bits_of_its_number() {
    for number in 0..=255_u8 {
        let rule = parse_rule(&format!("Rule {number}")).unwrap();
        for (row, around) in (0..8).flat_map(|row| [(row, "000"), (row, "111")]) {
            assert_eq!(next(&*rule, &format!("{around} {row:03b} {around}")), number >> row & 1, "Rule {number}");
        }
        for spelling in [format!("rule{number}"), format!("RULE-{number}"), rule.name()] {
            assert_eq!(parse_rule(&spelling).unwrap().fingerprint(), rule.fingerprint());
        }
    }
    refusal(parse_rule("Rule 256"), &["Rule 0", "Rule 255"]);
    refusal(parse_rule("30"), &["\"Rule 30\""]);
}

#[test]
fn rule_30_runs_in_a_single_row() {
    let seed = "o!".parse::<Pattern>().unwrap().at(0, 0);
    let mut simulation = Simulation::new(Topology::torus(9, 1), parse_rule("Rule 30").unwrap(), seed).unwrap();
    simulation.advance(3).unwrap();
    assert_eq!(
        simulation.snapshot().to_pattern().states(&Bounds::new(-4, 0, 9, 1)).unwrap(),
        [0, 1, 1, 0, 1, 1, 1, 1, 0]
    );
}

#[test]
fn von_neumanns_wires_carry_pulses_and_build_cells() {
    // The neighbours are north, west, east and south. State 9 points east, and 13 does so with a pulse.
    let rule = parse_rule("JvN29").unwrap();
    assert_eq!([rule.next(9, &[0, 13, 0, 0]), rule.next(13, &[0, 9, 0, 0]), rule.next(17, &[0, 13, 0, 0])], [13, 9, 0]);
    let built = |code: &str| code.bytes().fold(0, |cell, bit| rule.next(cell, &[0, 9 + 4 * (bit - b'0'), 0, 0]));
    assert_eq!(["10000", "10001", "1001", "1010", "1011", "1110", "1111"].map(built), [9, 10, 11, 12, 17, 20, 25]);

    let at_crossing = |name: &str| parse_rule(name).unwrap().next(25, &[12, 13, 9, 12]);
    assert_eq!(["JvN29", "Nobili32", "Hutton32"].map(at_crossing), [25, 29, 29]);
    assert_eq!((rule.states(), rule.color(9), rule.color(29)), (29, Some([89, 89, 255]), None));
}

#[test]
fn a_title_is_the_name_that_people_know_and_finds_the_rule_again() {
    let title = |text: &str| life::parse_rule(text).unwrap().title();
    for number in 0..=255 {
        assert_eq!(title(&format!("rule{number}")), format!("Rule {number}"));
    }
    assert_eq!(["23/3", "B2/S/C3", "B34/S8", "MAPAAAAAQ"].map(title), ["Life", "Brian's Brain", "B34/S8", "MAPAAAAAQ"]);
    for known in life::NamedRule::all() {
        assert_eq!(life::parse_rule(&title(known.name)).unwrap().name(), known.notation);
    }
}

#[test]
fn colored_life_is_life_in_which_colors_are_inherited() {
    let immigration = life::parse_rule("immigration").unwrap();
    let quad_life = life::parse_rule("Quad Life").unwrap();
    assert_eq!([immigration.states(), quad_life.states()], [3, 5]);
    crate::assert_steps(
        &*immigration,
        &[("212 000 000", 2), ("100 002 100", 1), ("220 010 000", 1), ("222 010 000", 1)],
    );
    crate::assert_steps(&*quad_life, &[("414 000 000", 4), ("133 000 000", 3), ("124 000 000", 3), ("432 000 000", 1)]);
    for square in 0..5_usize.pow(9) / 7 {
        let cells: [u8; 9] = std::array::from_fn(|place| (7 * square / 5_usize.pow(place as u32) % 5) as u8);
        let alive = cells.map(|state| state.min(1));
        let next = quad_life.next(cells[0], &cells[1..]);
        assert_eq!(next.min(1), life::Rule::next(&life::Life, alive[0], &alive[1..]));
        assert!(cells[0] == 0 || next == 0 || next == cells[0]);
    }
}
