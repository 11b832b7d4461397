//! Which old item of a list each new one stands for.

use std::hash::Hash;

use foldhash::HashMap;
use serde_json::Value;

/// For each new member of a collection, the index of the old one, if any.
pub(super) type Origins = Vec<Option<usize>>;

/// A bare label is the claim of that target.
fn identity(item: &Value) -> Option<&str> {
    item.as_str().or_else(|| ["id", "target", "case", "path", "name"].iter().find_map(|key| item[key].as_str()))
}

/// Whether `new` may be an edit of `old`, if it stands in its place.
fn resembles(old: &Value, new: &Value) -> bool {
    match (old.as_object(), identity(old).and(identity(new))) {
        (Some(old), Some(_)) => old.iter().any(|(key, value)| new.get(key) == Some(value)),
        _ => true,
    }
}

struct Matching<'v> {
    old: &'v [Value],
    new: &'v [Value],
    origins: Origins,
    is_taken: Vec<bool>,
}

/// By equality, then by identity, then by place.
pub(super) fn items(old: &[Value], new: &[Value]) -> Origins {
    let mut matching = Matching { old, new, origins: vec![None; new.len()], is_taken: vec![false; old.len()] };
    // This spares most of a long list the hashing, and keeps equal items in their places.
    let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
    (0..head).for_each(|index| matching.pair(index, index));
    (1..=tail).for_each(|back| matching.pair(old.len() - back, new.len() - back));
    matching.pair_by(Some);
    matching.pair_by(identity);
    let mut next = 0;
    for (index, item) in new.iter().enumerate() {
        if matching.origins[index].is_none()
            && matching.is_taken.get(next) == Some(&false)
            && resembles(&old[next], item)
        {
            matching.pair(next, index);
        }
        next = matching.origins[index].map_or(next, |origin| origin + 1);
    }
    matching.origins
}

impl<'v> Matching<'v> {
    fn pair(&mut self, old: usize, new: usize) {
        (self.origins[new], self.is_taken[old]) = (Some(old), true);
    }

    fn pair_by<K: Hash + Eq>(&mut self, key: impl Fn(&'v Value) -> Option<K>) {
        let mut free = HashMap::<_, Vec<usize>>::default();
        for (index, item) in self.old.iter().enumerate().rev().filter(|(index, _)| !self.is_taken[*index]) {
            key(item).into_iter().for_each(|key| free.entry(key).or_default().push(index));
        }
        for (index, item) in self.new.iter().enumerate() {
            if self.origins[index].is_none()
                && let Some(old) = key(item).and_then(|key| free.get_mut(&key)?.pop())
            {
                self.pair(old, index);
            }
        }
    }
}
