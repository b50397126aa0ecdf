//! Conversions between Rust values and column values.

use rusqlite::Row;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use serde::Serialize;

use crate::stats::StatCounts;

/// Appends `value` to `bytes` in postcard's format.
pub(super) fn pack_value(value: &impl Serialize, bytes: &mut Vec<u8>) -> rusqlite::Result<()> {
    postcard::to_extend(value, bytes)
        .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.to_string().into()))
}

impl ToSql for StatCounts {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        let mut bytes = Vec::with_capacity(size_of::<Self>());
        pack_value(&(self.hands, &self.pairs), &mut bytes)?;
        Ok(bytes.into())
    }
}

impl FromSql for StatCounts {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let (hands, pairs) =
            postcard::from_bytes(value.as_blob()?).map_err(|_| FromSqlError::InvalidType)?;
        Ok(Self { hands, pairs })
    }
}

/// Returns the element of `variants` whose index is in `column`.
pub(super) fn read_variant<T: Copy>(
    variants: &[T],
    row: &Row,
    column: usize,
) -> rusqlite::Result<T> {
    let index: u8 = row.get(column)?;
    let variant = variants.get(usize::from(index)).copied();
    variant.ok_or(rusqlite::Error::IntegralValueOutOfRange(column, index.into()))
}
