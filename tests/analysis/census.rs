//! Separating objects, and counting soups.

use std::collections::BTreeMap;

use life::{
    Census, Interrupt, Life, Pattern, Resources, Run, Simulation, Soup, SoupSearch, Topology, identify, parse_rule,
};

use crate::{BLOCK, GLIDER, R_PENTOMINO, arranged, pattern, unbounded};

fn census(rule: &str, start: impl Into<Pattern>) -> Census {
    Census::of(&unbounded(rule, start), &100_000.into()).unwrap()
}

fn counts(census: &Census) -> BTreeMap<&str, u64> {
    census.rows().iter().map(|row| (row.apgcode(), row.count())).collect()
}

#[track_caller]
fn assert_objects(start: Pattern, wanted: &[(&str, u64)]) {
    let census = census("B3/S23", start);
    let found: Vec<_> = census.rows().iter().map(|row| (row.name().unwrap_or(row.apgcode()), row.count())).collect();
    assert_eq!(found, wanted);
}

#[test]
fn the_r_pentomino_leaves_what_is_published() {
    let ash = [("block", 8), ("glider", 6), ("blinker", 4), ("beehive", 4), ("boat", 1), ("ship", 1), ("loaf", 1)];
    assert_objects(pattern(R_PENTOMINO), &ash);
}

#[test]
fn what_needs_all_its_pieces_is_one_object() {
    assert_objects(pattern("pulsar"), &[("pulsar", 1)]);
    assert_objects(pattern("bo2bo$o$o3bo$4o!"), &[("lightweight spaceship", 1)]);
    assert_objects(pattern("2o$o2bo$2b2o!"), &[("aircraft carrier", 1)]);
    assert_objects(pattern("2o$2o2$4o$o2bo!"), &[("block on table", 1)]);
    assert_objects(pattern("xp30_w33z8kqrqk8zzzx33"), &[("trans-queen bee shuttle", 1)]);
}

#[test]
fn what_evolves_alone_is_counted_alone() {
    assert_objects(pattern("2ob2o$2ob2o!"), &[("block", 2)]);
    assert_objects(pattern("3o$bo!"), &[("blinker", 4)]);
    assert_objects(pattern("7o!"), &[("beehive", 4)]);
    assert_objects(arranged(&[(BLOCK, 0, 0), (BLOCK, 3, 0), (BLOCK, 0, 3), (BLOCK, 3, 3)]), &[("block", 4)]);
    assert_objects(arranged(&[(GLIDER, 0, 0), (GLIDER, 5, 0)]), &[("glider", 2)]);
}

#[test]
fn soups_count_as_they_do_one_by_one() {
    for (rule, symmetry, soups) in [
        ("B3/S23", "C1", 400),
        ("B3/S23", "D8_1", 60),
        ("B3/S23", "C2_4", 60),
        ("B36/S125", "C1", 60),
        ("B368/S245", "C1", 40),
        ("B2/S34H", "C1", 60),
        ("B3/S2-i34q", "C1", 60),
        ("B0123478/S01234678", "C1", 30),
        ("B013/S2", "C1", 30),
    ] {
        let model = Soup::new(9, 16, 16).symmetry(symmetry.parse().unwrap());
        let search = SoupSearch::new(parse_rule(rule).unwrap(), model);
        let mut one_by_one = Census::default();
        (0..soups).for_each(|index| one_by_one.merge(&census(rule, search.soup(index))));
        let together = search.run(0..soups).unwrap();
        assert_eq!(counts(&together), counts(&one_by_one), "{rule} {symmetry}");

        for row in together.rows().iter().filter(|row| row.apgcode().starts_with('x')) {
            let alone = identify(&unbounded(rule, pattern(row.apgcode())), &1000.into()).unwrap();
            assert_eq!(alone.apgcode(), Some(row.apgcode()), "{rule} {symmetry}");
        }
    }
}

/// Here gliders cross open space, and things often grow into their paths.
#[test]
fn wide_thin_soups_count_as_they_do_one_by_one() {
    let search = SoupSearch::new(Life, Soup::new(4, 700, 700).density(0.035));
    for index in 0..12 {
        let together = search.run(index..index + 1).unwrap();
        assert_eq!(counts(&together), counts(&census("B3/S23", search.soup(index))), "soup {index}");
    }
}

fn threads(threads: usize) -> Resources {
    Resources::default().with_threads(threads)
}

#[test]
fn the_census_depends_on_neither_threads_nor_shares() {
    let search = SoupSearch::new(Life, Soup::new(3, 16, 16));
    let whole = search.clone().with_resources(threads(1)).run(0..2000).unwrap();
    assert_eq!(search.clone().with_resources(threads(5)).run(0..2000).unwrap(), whole);
    let mut merged = Census::default();
    [1301..2000, 0..7, 7..7, 7..1301].into_iter().for_each(|share| merged.merge(&search.run(share).unwrap()));
    assert_eq!(merged, whole);

    for row in whole.rows() {
        let seed = row.sample_seed().unwrap();
        assert!(seed < 1 << 53);
        assert!(counts(&census("B3/S23", Soup::new(seed, 16, 16))).contains_key(row.apgcode()), "{row:?}");
    }
}

#[test]
fn soups_that_explode_or_take_too_long_are_counted() {
    let exploding = SoupSearch::new(parse_rule("B2/S").unwrap(), Soup::new(1, 16, 16)).run(0..20).unwrap();
    assert_eq!((exploding.starts(), counts(&exploding)), (20, [("unsettled", 20)].into()));
    let hurried = Run::builder().seed(1).generations(200).soup_search().unwrap().run(0..100).unwrap();
    assert!((30..100).contains(&counts(&hurried)["unsettled"]));
}

#[test]
fn markings_change_no_count() {
    let soups = |rule| SoupSearch::new(parse_rule(rule).unwrap(), Soup::new(1, 16, 16)).run(0..50).unwrap();
    for rule in ["LifeHistory", "LifeSuper"] {
        assert_eq!(soups(rule), soups("Life"), "{rule}");
        assert_eq!(census(rule, pattern(R_PENTOMINO)), census("Life", pattern(R_PENTOMINO)), "{rule}");
    }
}

#[test]
fn a_glider_that_circles_a_torus_is_a_glider() {
    let on_torus = Simulation::new(Topology::torus(20, 20), Life, pattern(GLIDER)).unwrap();
    assert_eq!(counts(&Census::of(&on_torus, &100.into()).unwrap()), [("xq4_153", 1)].into());
}

#[test]
fn an_interrupt_leaves_the_census_so_far() {
    let search = SoupSearch::new(Life, Soup::new(1, 16, 16)).with_resources(threads(1));
    let interrupt = Interrupt::new();
    let impatient = threads(1).with_interrupt(interrupt.clone()).on_progress(move |_| interrupt.raise());
    let too_long = search.clone().with_resources(impatient);
    let so_far = too_long.run(0..u64::MAX).unwrap();
    assert!(so_far.starts() > 0);
    assert_eq!(so_far, search.run(0..so_far.starts()).unwrap());
}
