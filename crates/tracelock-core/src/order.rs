//! Natural order: `REQ-2` comes before `REQ-10`.

use std::cmp::Ordering;

use rayon::prelude::*;

/// Compares runs of digits as integers and the rest by code point. Only equal strings compare equal.
#[inline]
pub fn natural(a: &str, b: &str) -> Ordering {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let at = common_prefix(a, b);
    match (a.get(at), b.get(at)) {
        (Some(x), Some(y)) if x.is_ascii_digit() || y.is_ascii_digit() => {
            let start = at - a[..at].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
            by_runs(&a[start..], &b[start..]).then(x.cmp(y))
        }
        (x, y) => x.cmp(&y),
    }
}

#[inline]
fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let mut at = 0;
    for (x, y) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        match u64::from_le_bytes(*x) ^ u64::from_le_bytes(*y) {
            0 => at += 8,
            difference => return at + difference.trailing_zeros() as usize / 8,
        }
    }
    at + a[at..].iter().zip(&b[at..]).take_while(|(x, y)| x == y).count()
}

type Key<'a> = (u32, u32, &'a str);

fn share_class(a: &str, b: &str) -> bool {
    let same = common_prefix(a.as_bytes(), b.as_bytes());
    memchr::memrchr(b':', a.as_bytes()).is_some_and(|end| end < same)
}

/// Sorts items by a group and then a name; equal ones keep their order. The items are large, so their order is
/// found first and each is then moved once.
pub fn sort_by_name<T>(items: &mut [T], key: impl Fn(&T) -> (u32, &str)) {
    let mut keys: Vec<_> =
        items.iter().map(key).zip(0u32..).map(|((group, name), index)| (group, index, name)).collect();
    let compare = |a: &Key, b: &Key| a.0.cmp(&b.0).then_with(|| natural(a.2, b.2)).then(a.1.cmp(&b.1));
    // Runners list the tests of a class together. Sorting each class, and the classes, is then enough.
    let mut classes: Vec<&mut [Key]> = keys.par_chunk_by_mut(|a, b| a.0 == b.0 && share_class(a.2, b.2)).collect();
    classes.par_iter_mut().for_each(|class| class.sort_unstable_by(compare));
    classes.par_sort_unstable_by(|a, b| compare(&a[0], &b[0]));
    let are_apart = classes.windows(2).all(|pair| pair[0].last().is_none_or(|last| compare(last, &pair[1][0]).is_lt()));
    let mut order: Vec<u32> = if are_apart {
        classes.iter().flat_map(|class| class.iter().map(|key| key.1)).collect()
    } else {
        keys.par_sort_by(compare);
        keys.iter().map(|key| key.1).collect()
    };
    for start in 0..order.len() as u32 {
        let mut at = start;
        while order[at as usize] != start {
            let next = std::mem::replace(&mut order[at as usize], at);
            items.swap(at as usize, next as usize);
            at = next;
        }
        order[at as usize] = at;
    }
}

fn by_runs(mut a: &[u8], mut b: &[u8]) -> Ordering {
    loop {
        let (Some(x), Some(y)) = (a.first(), b.first()) else {
            return a.len().cmp(&b.len());
        };
        let order = match (x.is_ascii_digit(), y.is_ascii_digit()) {
            (true, true) => {
                let (x, y) = (take_number(&mut a), take_number(&mut b));
                x.len().cmp(&y.len()).then_with(|| x.iter().cmp(y))
            }
            (true, false) => Ordering::Less,
            (false, true) => Ordering::Greater,
            (false, false) => {
                (a, b) = (&a[1..], &b[1..]);
                x.cmp(y)
            }
        };
        if order.is_ne() {
            return order;
        }
    }
}

/// Takes the leading digits off `text` and returns them without leading zeros.
fn take_number<'a>(text: &mut &'a [u8]) -> &'a [u8] {
    let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    *text = rest;
    &digits[digits.iter().take_while(|&&byte| byte == b'0').count()..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorting_by_name_is_stable_whatever_the_classes() {
        let mut items = [(1, "b::2"), (1, "b::10"), (1, "a::x"), (1, "b::2"), (1, "b::3"), (0, "z"), (1, "b")]
            .into_iter()
            .zip(0..)
            .collect::<Vec<_>>();
        sort_by_name(&mut items, |(key, _)| *key);
        assert_eq!(items.iter().map(|(_, position)| *position).collect::<Vec<_>>(), [5, 2, 6, 0, 3, 4, 1]);
    }

    #[test]
    fn sorts_numbers_by_value() {
        let sorted = [
            "",
            "1.1",
            "1.9",
            "1.10",
            "a",
            "a01",
            "a1",
            "a1b",
            "a2",
            "a99999999999999999999999",
            "a-1",
            "longer than a word 9",
            "longer than a word 10",
            "x[4.9]",
            "x[30.1]",
            "x[85]",
            "x[-41]",
            "é",
        ];
        for (i, a) in sorted.iter().enumerate() {
            for (j, b) in sorted.iter().enumerate() {
                assert_eq!(natural(a, b), i.cmp(&j), "{a} against {b}");
            }
        }
    }
}
