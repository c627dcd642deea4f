//! Rules that are made from a function.

use std::collections::HashSet;
use std::sync::Arc;

use life::{
    Error, ErrorKind, Lattice, NeighborhoodKind, Pattern, PatternFormat, Point, Rule, RuleBuilder, RuleFile, Rules,
    Run, RunBuilder, State,
};

use crate::refusal;

/// An answer that depends on every cell and on its place, without any pattern. Empty space stays empty.
fn scrambled(cell: State, neighbors: &[State], states: usize) -> State {
    let mix = |hash: u64, state: &State| (hash ^ hash >> 29 ^ u64::from(*state)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((neighbors.iter().chain([&cell, &0]).fold(0, mix) >> 40) % states as u64) as State
}

fn row(offsets: &[i64]) -> RuleBuilder {
    RuleBuilder::new().offsets(offsets.iter().map(|x| Point::new(*x, 0)))
}

/// Rules of each form that a tree's header has.
fn samples() -> Vec<Arc<dyn Rule>> {
    let builders = [
        (RuleBuilder::new(), 2),
        (RuleBuilder::new().name("Life"), 3),
        (RuleBuilder::new().neighborhood(NeighborhoodKind::VonNeumann), 4),
        (RuleBuilder::new().neighborhood(NeighborhoodKind::Hexagonal).name("my rule"), 2),
        (row(&[2, -1, 1, -2]), 3),
        (row(&[1]), 256),
        (RuleBuilder::new().offsets([Point::new(1, -2), Point::new(0, 3)]), 2),
    ];
    let build = |(builder, states): (RuleBuilder, usize)| {
        builder.states(states).build(|cell, neighbors| scrambled(cell, neighbors, states)).unwrap()
    };
    builders.map(build).into()
}

fn cells_later(run: RunBuilder) -> Vec<(Point, State)> {
    let mut simulation = run.simulation().unwrap();
    simulation.advance(9).unwrap();
    simulation.snapshot().cells().unwrap().collect()
}

#[test]
fn the_function_is_asked_once_about_each_neighborhood_and_its_answers_are_kept() {
    for (builder, neighbors) in [(RuleBuilder::new(), 8), (row(&[3, -1, 1]), 3)] {
        let mut asked = HashSet::new();
        let rule = builder.states(3).build(|cell, neighbors| {
            assert!(asked.insert((cell, neighbors.to_vec())));
            scrambled(cell, neighbors, 3)
        });
        let rule = rule.unwrap();
        assert_eq!(asked.len(), 3_usize.pow(neighbors + 1));
        assert!(asked.iter().all(|(cell, around)| rule.next(*cell, around) == scrambled(*cell, around, 3)));
        assert!(rule.neighborhood().is_sorted_by_key(|offset| (offset.y, offset.x)));
    }
}

#[test]
fn every_engine_runs_such_a_rule_as_the_reference_does() {
    for rule in samples() {
        let run = Run::builder().own_rule(rule).size(40, 23).topology(life::TopologyKind::Torus).seed(5);
        assert_eq!(cells_later(run.clone()), cells_later(run.engine(life::EngineKind::Reference)));
    }
}

#[test]
fn pattern_files_carry_the_rule() {
    let mut pattern: Pattern = "#C A remark.\nx = 3, y = 3\nb2o$2o$bo!".parse().unwrap();
    for rule in samples() {
        // Each rule takes the place of the one before, whose table the pattern has by then.
        let start = Run::builder().pattern(pattern).own_rule(rule.clone()).configuration().unwrap();
        pattern = start.pattern().clone();
        assert_eq!(pattern.to_rle().unwrap().matches("@RULE").count(), 1);
        let formats = [PatternFormat::Rle, PatternFormat::Macrocell, PatternFormat::Plaintext, PatternFormat::Life106];
        for format in formats.into_iter().take(if rule.states() == 2 { 4 } else { 2 }) {
            let mut file = Vec::new();
            start.shifted(1, 1).unwrap().pattern().write(format, &mut file).unwrap();
            let read = Run::builder().pattern(Pattern::from_bytes(&file).unwrap()).configuration().unwrap();
            let found = read.resolved_rule();
            assert_eq!((found.fingerprint(), found.lattice()), (rule.fingerprint(), rule.lattice()), "{format:?}");
            assert_eq!(read.pattern().to_rle().unwrap().matches("@RULE").count(), 1);
        }
    }
    let plain = Run::builder().pattern(pattern).rule("HighLife").configuration().unwrap().pattern().to_rle().unwrap();
    assert!(plain.contains("A remark.") && !plain.contains("@RULE"), "{plain}");
}

#[test]
fn the_largest_tree_is_carried_too() {
    let builder = row(&[-5, -4, -3, -2, -1, 1, 2, 3, 4, 5]).states(4);
    let rule = builder.build(|cell, neighbors| scrambled(cell, neighbors, 4)).unwrap();
    let start = Run::builder().pattern_named("glider").own_rule(rule.clone()).configuration().unwrap();
    let saved: Pattern = start.pattern().to_rle().unwrap().parse().unwrap();
    assert_eq!(
        Run::builder().pattern(saved).configuration().unwrap().resolved_rule().fingerprint(),
        rule.fingerprint()
    );
}

#[test]
fn the_default_name_tells_rules_apart() {
    let name = |answer: State| RuleBuilder::new().build(|cell, _| cell & answer).unwrap().name();
    assert!(name(0) == name(0) && name(0) != name(1));
}

#[test]
fn mistakes_are_refused_before_the_function_is_asked() {
    let refused = |builder: RuleBuilder, values: &[&str]| refusal(builder.build(|_, _| unreachable!()), values);
    assert_eq!(refused(RuleBuilder::new().states(6), &["6^9", "2^22"]).kind(), ErrorKind::Limit);
    refused(RuleBuilder::new().states(257), &["257"]);
    refused(RuleBuilder::new().name("a:T9"), &["a:T9"]);
    refused(RuleBuilder::new().name(""), &[]);
    refused(row(&[]), &[]);
    refused(row(&[-1, 0]), &["(0, 0)"]);
    refused(row(&[2, 1, 2]), &["(2, 0)"]);
    refused(row(&[i64::MIN]), &["500"]);
}

#[test]
fn a_wrong_answer_names_its_neighborhood_and_a_failure_comes_through() {
    refusal(row(&[-1, 1]).build(|cell, neighbors| cell + neighbors[1]), &["[0, 1]"]);
    let failed = RuleBuilder::new().try_build(&mut |_, _| Err(Error::new(ErrorKind::Io, "mine")));
    assert_eq!(refusal(failed, &["mine"]).kind(), ErrorKind::Io);
}

#[test]
fn a_tree_may_list_its_neighbors() {
    let load = |neighborhood: &str| {
        let text =
            format!("@RULE T\n@TREE\nnum_states=2\nneighborhood={neighborhood}\nnum_nodes=3\n1 0 0\n1 1 1\n2 0 1\n");
        Rules::default().with_files([RuleFile::new("T.rule", text)]).find("T")
    };
    let rule = load("-2,7").unwrap();
    assert_eq!((rule.neighborhood(), rule.lattice()), (&[Point::new(-2, 7)][..], Lattice::Square));
    assert_eq!([rule.next(0, &[1]), rule.next(1, &[0])], [1, 0]);
    for wrong in ["", "Moore", "1,0 -1,0", "0,0", "1;0", "501,0"] {
        assert_eq!(refusal(load(wrong), &[]).line(), Some(4), "{wrong}");
    }
}
