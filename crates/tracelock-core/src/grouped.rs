/// Many short lists in one allocation, looked up by a dense index.
#[derive(Debug)]
pub(crate) struct Grouped<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T> Default for Grouped<T> {
    fn default() -> Self {
        Self { starts: Vec::new(), items: Vec::new() }
    }
}

impl<T: Copy> Grouped<T> {
    /// Sorts `pairs` into `groups` lists. Each list keeps the order of its items.
    pub fn new(groups: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0u32; groups + 1];
        pairs.clone().for_each(|(group, _)| starts[group + 1] += 1);
        for group in 0..groups {
            starts[group + 1] += starts[group];
        }
        let mut items = pairs.clone().next().map_or_else(Vec::new, |(_, any)| vec![any; starts[groups] as usize]);
        let mut next = starts.clone();
        pairs.for_each(|(group, item)| {
            items[next[group] as usize] = item;
            next[group] += 1;
        });
        Self { starts, items }
    }

    pub fn get(&self, group: usize) -> &[T] {
        &self.items[self.starts[group] as usize..self.starts[group + 1] as usize]
    }
}
