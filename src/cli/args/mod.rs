//! The options that several commands share, and how their values are read.
//!
//! `groups` has the options for the rule, the random start, the board, the schedule and a table. `parts` has the
//! patterns of a start, `axes` the runs of a sweep, and `pictures` how outputs look. Each group passes itself on to the library with `add_to` or
//! `to_options`. `values` parses single values, and `hints` improves clap's message for a word that it does not know.
//!
//! The doc comment of an option is its line in `--help`.

pub(crate) mod axes;
pub(crate) mod groups;
pub(crate) mod hints;
pub(crate) mod parts;
pub(crate) mod pictures;
pub(crate) mod values;

/// Passes the options that were given on to a builder, without breaking its chain of calls.
pub trait Apply: Sized {
    /// Calls `set` with each value: none or one of an `Option`, or all of a repeated option.
    fn apply<T>(self, values: impl IntoIterator<Item = T>, set: impl FnMut(Self, T) -> Self) -> Self {
        values.into_iter().fold(self, set)
    }
}

impl<B> Apply for B {}
