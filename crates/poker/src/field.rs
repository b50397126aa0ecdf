//! A value that may be unread.

/// A value of the table that was either recognised with confidence, or is unread.
///
/// `Read(None)` and `Unread` differ: an empty seat has no stack, and an occluded seat has an unread
/// stack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Field<T> {
    /// The displayed value.
    Read(T),
    /// The value could not be recognised, or failed validation.
    #[default]
    Unread,
}

impl<T> Field<T> {
    /// Returns the value, or `None` if it is unread.
    pub fn read(self) -> Option<T> {
        match self {
            Self::Read(value) => Some(value),
            Self::Unread => None,
        }
    }

    /// Borrows the value.
    pub fn as_ref(&self) -> Field<&T> {
        match self {
            Self::Read(value) => Field::Read(value),
            Self::Unread => Field::Unread,
        }
    }

    /// Applies `convert` to the value, if it was read.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Field<U> {
        Field::from_option(self.read().map(convert))
    }

    /// Whether this is [`Field::Unread`].
    pub fn is_unread(&self) -> bool {
        matches!(self, Self::Unread)
    }

    /// Converts `Some` to `Read`, and `None` to `Unread`.
    pub fn from_option(value: Option<T>) -> Self {
        value.map_or(Self::Unread, Self::Read)
    }
}
