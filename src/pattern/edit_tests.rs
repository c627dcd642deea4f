//! The algebra of turns and joins, for runs and for trees.

use proptest::prelude::*;

use super::compare::births;
use super::store::Body;
use super::tests::{Model, config, list, models, positions, seen, tree};
use super::{Comparison, Flip, Paste, Pattern, Rotation};
use crate::base::Budget;
use crate::base::geometry::{Point, Position, Rect, Window};
use crate::{Simulation, Topology, parse_rule};

/// The same cells as runs, and as a tree whose centre is elsewhere.
fn both(model: &Model, origin: &Position) -> [Pattern; 2] {
    let runs = Pattern::new(Body::Runs(list(model, origin)));
    [Pattern::new(Body::Tree(tree(&runs, &origin.plus(Point::new(5, -3))))), runs]
}

fn cells(pattern: &Pattern, origin: &Position) -> Model {
    seen(pattern, origin, Rect::centered(4000, 4000))
}

fn extent(model: &Model) -> Rect {
    model.keys().map(|&(y, x)| Rect::new(Point::new(x, y), 1, 1)).reduce(|a, b| a.union(&b)).unwrap_or_default()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, ..config() })]

    #[test]
    fn turns_move_each_cell_and_four_are_none(model in models(3), origin in positions()) {
        let Rect { left, top, right, bottom } = extent(&model);
        let moved = |to: &dyn Fn(i64, i64) -> (i64, i64)| -> Model {
            model.iter().map(|(&(y, x), &state)| (to(y, x), state)).collect()
        };
        for pattern in both(&model, &origin) {
            let turned = pattern.rotated(Rotation::Quarter).unwrap();
            prop_assert_eq!(cells(&turned, &origin), moved(&|y, x| (top + x - left, left + bottom - 1 - y)));
            let flipped = pattern.flipped(Flip::X).unwrap();
            prop_assert_eq!(cells(&flipped, &origin), moved(&|y, x| (y, left + right - 1 - x)));
            let back = (0..3).fold(turned, |pattern, _| pattern.rotated(Rotation::Quarter).unwrap());
            prop_assert_eq!(&cells(&back, &origin), &model);
        }
    }

    #[test]
    fn a_turn_commutes_with_an_isotropic_step(model in models(1), rule in prop::sample::select(&["B3/S23", "B2-a/S12"])) {
        let step = |pattern: Pattern| {
            let mut simulation = Simulation::new(Topology::unbounded(), parse_rule(rule).unwrap(), pattern).unwrap();
            simulation.advance(3).unwrap();
            simulation.snapshot().to_pattern()
        };
        let turn = |pattern: Pattern| pattern.flipped(Flip::Y).unwrap().rotated(Rotation::ThreeQuarters).unwrap();
        let [first, second] = both(&model, &Position::default());
        prop_assert_eq!(Comparison::anywhere(&step(turn(first)), &turn(step(second))).unwrap().count(), 0);
    }

    #[test]
    fn joins_follow_their_tables(earlier in models(3), later in models(3), origin in positions()) {
        let only = |own: &Model, other: &Model, is_shared: bool| -> Model {
            own.clone().into_iter().filter(|(cell, _)| other.contains_key(cell) == is_shared).collect()
        };
        let (left, added) = (only(&earlier, &later, false), only(&later, &earlier, false));
        let modes = [
            (Paste::Or, earlier.clone().into_iter().chain(later.clone()).collect()),
            (Paste::Xor, left.clone().into_iter().chain(added.clone()).collect()),
            (Paste::And, only(&earlier, &later, true)),
            (Paste::Subtract, left),
        ];
        for (first, second) in both(&earlier, &origin).iter().zip(both(&later, &origin).iter().rev()) {
            for (mode, wanted) in &modes {
                prop_assert_eq!(&cells(&first.pasted(second, *mode).unwrap(), &origin), wanted);
            }
            prop_assert_eq!(births(first, second, &Budget::unlimited()).unwrap(), added.len() as u64);
        }
    }

    #[test]
    fn xor_undoes_itself(earlier in models(1), later in models(1), origin in positions(), far in positions()) {
        for (first, second) in both(&earlier, &origin).iter().zip(&both(&later, &far)) {
            let twice = first.pasted(second, Paste::Xor).unwrap().pasted(second, Paste::Xor).unwrap();
            prop_assert_eq!(Comparison::new(first, &twice).unwrap().count(), 0);
        }
    }

    #[test]
    fn cropping_and_inverting_keep_to_their_rectangles(
        model in models(2),
        origin in positions(),
        (x, y, width, height) in (-20..20_i64, -20..20_i64, 1..70_i64, 1..70_i64),
    ) {
        let window = Rect::new(Point::new(x, y), width, height);
        let inside: Model = model.clone().into_iter().filter(|((y, x), _)| window.contains(Point::new(*x, *y))).collect();
        let dead = extent(&inside).points().map(|cell| (cell.y, cell.x)).filter(|cell| !inside.contains_key(cell));
        let opposite: Model = dead.map(|cell| (cell, 1)).collect();
        for pattern in both(&model, &origin) {
            let cropped = pattern.edit().crop(&Window::at(&origin, window).into()).finish().unwrap();
            prop_assert_eq!(&cells(&cropped, &origin), &inside);
        }
        for pattern in both(&inside, &origin) {
            prop_assert_eq!(&cells(&pattern.edit().invert().finish().unwrap(), &origin), &opposite);
        }
    }
}
