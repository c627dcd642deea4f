//! Every store of cells against a plain map of them.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::store::tree::{Quadtree, Tree, to_quadtree};
use super::store::{Body, CellRun, Cells, Raster, RunList, Zoom, for_each_run};
use super::{Pattern, Soup};
use crate::base::geometry::{Bounds, Point, Position, Rect, Window};
use crate::base::{Budget, Count};
use crate::board::Topology;
use crate::rule::State;

/// States by (y, x), and so in reading order.
pub(crate) type Model = BTreeMap<(i64, i64), State>;

pub(crate) fn config() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 200, ..ProptestConfig::default() }
}

/// Runs that are crowded or scattered, short or longer than a leaf.
pub(crate) fn models(highest: State) -> impl Strategy<Value = Model> {
    let runs =
        move |(reach, longest): (i64, i64)| vec((-reach..reach, -reach..reach, 1..=longest, 1..=highest), 0..400);
    (prop_oneof![Just(2), Just(12), Just(300)], prop_oneof![Just(1), Just(40)]).prop_flat_map(runs).prop_map(|runs| {
        runs.into_iter().flat_map(|(x, y, length, state)| (x..x + length).map(move |x| ((y, x), state))).collect()
    })
}

pub(crate) fn list(model: &Model, origin: &Position) -> RunList {
    let runs = model.iter().map(|(&(y, x), &state)| CellRun::cell(Point::new(x, y), state));
    let mut list = RunList::from_sorted(runs, &Budget::unlimited()).unwrap();
    list.origin = origin.clone();
    list
}

/// The cells in `rect`, both measured from `origin`. They must come in reading order.
pub(crate) fn seen(cells: &dyn Cells, origin: &Position, rect: Rect) -> Model {
    let mut model = Model::new();
    for_each_run(cells, &Window::at(origin, rect), |run| {
        for Point { x, y } in run.points().map(|point| point + rect.corner()) {
            assert!(model.last_key_value().is_none_or(|(last, _)| *last < (y, x)));
            model.insert((y, x), run.state);
        }
    });
    model
}

/// Places near (0, 0), and far beyond 64 bits.
pub(crate) fn positions() -> impl Strategy<Value = Position> {
    let coordinate = || {
        (-3..=3, prop_oneof![Just(0), 0..130_u32], -20..20)
            .prop_map(|(high, shift, low): (i32, u32, i32)| (BigInt::from(high) << shift) + low)
    };
    (coordinate(), coordinate()).prop_map(|(x, y)| Position { x, y })
}

pub(crate) fn tree(cells: &dyn Cells, center: &Position) -> Quadtree {
    to_quadtree(cells, center, &Budget::unlimited()).unwrap()
}

fn rect_around(model: &Model) -> Option<Rect> {
    model.keys().map(|&(y, x)| Rect::new(Point::new(x, y), 1, 1)).reduce(|a, b| a.union(&b))
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn lists_rasters_and_trees_hold_the_same_cells(
        (states, model) in prop_oneof![Just(2), Just(4)].prop_flat_map(|states| (Just(states), models(states as State - 1))),
        origin in positions(),
        center in positions(),
        (left, top, width, height) in (-310..310_i64, -310..310_i64, 0..400_i64, 0..400_i64),
    ) {
        let list = list(&model, &origin);
        let (near, recut) = (tree(&list, &origin), tree(&list, &center));
        let raster = Raster::copy(&list, &Window::at(&origin, Rect::centered(701, 700)), states, &Budget::unlimited()).unwrap();
        prop_assert_eq!(recut.corner().forward_by(recut.root().1 - 1), center);
        prop_assert_eq!([recut.highest_state(), raster.highest_state()], [list.highest_state(); 2]);
        prop_assert_eq!(list.highest_state(), model.values().copied().max().unwrap_or(0));
        let part = Rect::new(Point::new(left, top), width, height);
        let mut in_part = model.clone();
        in_part.retain(|&(y, x), _| part.contains(Point::new(x, y)));
        for cells in [&list as &dyn Cells, &raster, &near, &recut, &tree(&recut, &origin)] {
            prop_assert_eq!(cells.population(), model.len() as u64);
            prop_assert_eq!(cells.bounds(), rect_around(&model).map(|rect| Window::at(&origin, rect).into()));
            prop_assert_eq!(&seen(cells, &origin, Rect::centered(1000, 1000)), &model);
            prop_assert_eq!(&seen(cells, &origin, part), &in_part);
        }
    }

    #[test]
    fn a_tree_is_shaded_like_a_list(model in models(1), origin in positions(), span in 1..=64_u64, shift in -330..0_i64) {
        let list = list(&model, &origin);
        let zoom = Zoom { corner: origin.plus(Point::new(shift, shift / 2)), span: span.into(), width: 40, height: 30 };
        let (mut wanted, mut got) = ([0.0; 1200], [0.0; 1200]);
        list.shade(&zoom, &mut wanted);
        tree(&list, &Position::default()).shade(&zoom, &mut got);
        for (wanted, got) in wanted.into_iter().zip(got) {
            prop_assert!((wanted - got).abs() < 1e-3 && (wanted > 0.0) == (got > 0.0), "{wanted} and {got}");
        }
    }
}

#[test]
fn a_tree_of_very_long_runs_is_small() {
    let runs = (0..20).map(|y| CellRun { x: 3 * y, y, length: 1 << 59, state: 1 });
    let budget = Budget::new(1 << 20);
    let list = RunList::from_sorted(runs, &budget).unwrap();
    let tree = to_quadtree(&list, &Position::default(), &budget).unwrap();
    assert_eq!((tree.population(), tree.bounds()), (list.population(), list.bounds()));
}

#[test]
fn the_last_state_given_for_a_point_counts() {
    let (a, b) = (Point::new(0, 0), Point::new(1, 0));
    let pattern = Pattern::from_cells([(a, 2), (b, 1), (a, 3), (b, 0)]);
    assert_eq!(seen(&pattern, &Position::default(), Rect::centered(9, 9)), Model::from([((0, 0), 3)]));
}

#[test]
fn any_two_points_make_a_pattern() {
    let pattern = Pattern::from_cells([i64::MIN, i64::MAX].map(|far| (Point::new(far, far), 1)));
    let side: Count = "2^64".parse().unwrap();
    assert_eq!(pattern.population(), 2);
    assert_eq!(pattern.bounds(), Some(Bounds::new(i64::MIN, i64::MIN, &side, &side)));
}

#[test]
fn a_random_start_can_be_moved() {
    let soup = Pattern::from(Soup::new(1, 10, 10).density(1.0));
    assert_eq!(soup.at(3, 4).bounds(), Some(Bounds::new(3, 4, 10, 10)));
    assert_eq!(soup.placed_on(&Topology::torus(10, 10)).unwrap().bounds(), soup.bounds());
}

#[test]
fn a_copy_is_the_same_as_its_cells_and_no_others() {
    for density in [0.001, 0.5] {
        let soup = Pattern::from(Soup::new(1, 700, 900).density(density));
        let (copy, here) = (Body::copy(&soup, 2, &Budget::unlimited()).unwrap(), Position::default());
        assert_eq!(matches!(copy, Body::Raster(_)), density == 0.5);
        let moved = soup.at(5, 6);
        let shift = &moved.bounds().unwrap().corner - &soup.bounds().unwrap().corner;
        assert!(
            copy.has_same_cells(&soup, &here)
                && copy.has_same_cells(&moved, &shift)
                && !copy.has_same_cells(&moved, &here)
        );

        // One cell in the middle moves to a dead place, which keeps the population and the bounds.
        let mut cells: Vec<_> = soup.cells().unwrap().collect();
        let gap = (cells.len() / 2..).find(|&n| cells[n].0.x + 1 < cells[n + 1].0.x).unwrap();
        cells[gap].0.x += 1;
        assert!(!copy.has_same_cells(&Pattern::from_cells(cells), &here));
    }
}
