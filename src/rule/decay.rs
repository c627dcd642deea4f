//! How cells die in Generations rules, and in Larger than Life rules of more than two states.

use super::State;

/// The next state of `cell` under a rule of this many `states`. `lives` says whether a dead or a live
/// cell is alive next; it is not asked about a dying cell.
pub(super) fn next(cell: State, states: usize, lives: impl FnOnce(bool) -> bool) -> State {
    if cell <= 1 && lives(cell == 1) {
        1
    } else if cell == 0 || usize::from(cell) + 1 >= states {
        0
    } else {
        cell + 1
    }
}
