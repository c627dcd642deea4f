//! Passing options on to a builder.

pub(crate) mod groups;
pub(crate) mod hints;
pub(crate) mod parts;
pub(crate) mod pictures;
pub(crate) mod values;

/// Passes the options that were given on to a builder.
pub(crate) trait Apply: Sized {
    /// Calls `set` with each value: none or one of an `Option`, or all of a repeated option.
    fn apply<T>(self, values: impl IntoIterator<Item = T>, set: impl FnMut(Self, T) -> Self) -> Self {
        values.into_iter().fold(self, set)
    }
}

impl<B> Apply for B {}
