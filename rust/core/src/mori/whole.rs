//! Reads `1.0` as a whole number, since that is how GDScript's JSON writes one that it has read.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Number;

struct Whole<T>(T);

impl<'de, T: Deserialize<'de> + TryFrom<i128>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        if !source.is_human_readable() {
            return T::deserialize(source).map(Self);
        }
        let number = Number::deserialize(source)?;
        let from_float = number.as_f64().filter(|value| value.fract() == 0.0);
        let value = number.as_i128().or(from_float.map(|value| value as i128));
        let value =
            value.ok_or_else(|| Error::custom(format!("{number} is not a whole number")))?;
        T::try_from(value).map(Self).map_err(|_| Error::custom(format!("{number} is out of range")))
    }
}

pub fn number<'de, D, T>(source: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + TryFrom<i128>,
{
    Whole::deserialize(source).map(|Whole(value)| value)
}

pub fn index<'de, D: Deserializer<'de>>(source: D) -> Result<Option<usize>, D::Error> {
    Ok(Option::deserialize(source)?.map(|Whole(index)| index))
}

pub fn indices<'de, D: Deserializer<'de>>(source: D) -> Result<[Option<usize>; 2], D::Error> {
    Ok(<[Option<_>; 2]>::deserialize(source)?.map(|end| end.map(|Whole(index)| index)))
}

pub fn named_indices<'de, D: Deserializer<'de>, Name: Deserialize<'de> + Ord>(
    source: D,
) -> Result<BTreeMap<Name, usize>, D::Error> {
    let named = BTreeMap::<Name, _>::deserialize(source)?;
    Ok(named.into_iter().map(|(name, Whole(index))| (name, index)).collect())
}
