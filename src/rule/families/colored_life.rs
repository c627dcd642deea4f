//! Life in which each live cell has a colour, which it keeps until it dies.

use std::sync::Arc;

use crate::rule::{Life, Rule, State};

/// Vermilion, blue, green and orange, which show on light and on dark ground, and to the colour-blind.
const COLORS: [[u8; 3]; 4] = [[213, 94, 0], [0, 114, 178], [0, 158, 115], [230, 159, 0]];

/// Cells are born and die as in Life. A new cell takes the commonest colour of its three parents, or the fourth colour
/// if theirs all differ.
pub(super) struct ColoredLife {
    name: &'static str,
    colors: usize,
}

impl ColoredLife {
    pub const IMMIGRATION: Self = Self { name: "Immigration", colors: 2 };
    pub const QUAD_LIFE: Self = Self { name: "QuadLife", colors: 4 };
}

impl Rule for ColoredLife {
    fn name(&self) -> String {
        self.name.to_owned()
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        let mut live = neighbors.iter().copied().filter(|state| *state != 0);
        match std::array::from_fn(|_| live.next()) {
            [Some(first), Some(second), Some(third), None] if cell == 0 => inherited(first, second, third),
            [Some(_), Some(_), _, None] => cell,
            _ => 0,
        }
    }

    fn states(&self) -> usize {
        self.colors + 1
    }

    /// Three parents of two colours never all differ, so no further colour is born.
    fn restricted_to(&self, highest: State) -> Option<Arc<dyn Rule>> {
        match highest {
            ..=1 => Some(Arc::new(Life)),
            2 if self.colors > 2 => Some(Arc::new(Self::IMMIGRATION)),
            _ => None,
        }
    }

    fn color(&self, state: State) -> Option<[u8; 3]> {
        COLORS[..self.colors].get(usize::from(state).checked_sub(1)?).copied()
    }

    fn fingerprint(&self) -> Option<String> {
        Some(self.name())
    }
}

/// The colour of a cell that is born to parents of these colours.
fn inherited(first: State, second: State, third: State) -> State {
    if first == second || first == third {
        first
    } else if second == third {
        second
    } else {
        (1 + 2 + 3 + 4) - first - second - third
    }
}
