//! Turns the linked nodes of a [`Builder`] into a [`Tree`].

use super::builder::{NONE, Node};
use super::{Builder, DOCUMENT, Element, Id, MAX_DEPTH, Name, Rank, Span, Tree, too_deep};

impl Builder {
    pub fn finish(self, is_html: bool) -> Result<Tree, String> {
        let Self { nodes, names, text, attributes, values, .. } = self;
        let (elements, pieces) = flatten(&nodes)?;
        // Only HTML5 parsing reorders text, and rarely, so the copy is mostly saved.
        let in_order = pieces.iter().try_fold(0, |at, piece| (piece.start == at).then_some(piece.end)).is_some();
        let text = if in_order { text } else { pieces.iter().map(|piece| &text[piece.range()]).collect() };
        let mut tree = Tree { is_html, names, elements, text, attributes, values, ..Tree::default() };
        tree.group_children();
        Ok(tree)
    }
}

/// The elements and the pieces of text, both in document order.
fn flatten(nodes: &[Node]) -> Result<(Vec<Element>, Vec<Span>), String> {
    let mut elements = Vec::with_capacity(nodes.len());
    elements.push(Element::default());
    let (mut pieces, mut length) = (Vec::new(), 0);
    // Each open element, with its next child to visit.
    let mut open = vec![(DOCUMENT, nodes[DOCUMENT as usize].first)];
    while let Some((parent, next)) = open.last_mut() {
        let parent = *parent;
        if *next == NONE {
            let end = elements.len() as Id;
            let element = &mut elements[parent as usize];
            (element.end, element.text.end) = (end, length);
            open.pop();
            continue;
        }
        let node = &nodes[*next as usize];
        *next = node.next;
        if let Some((name, label)) = node.names {
            if open.len() > MAX_DEPTH {
                return Err(too_deep());
            }
            open.push((elements.len() as Id, node.first));
            let text = Span { start: length, end: length };
            elements.push(Element { name, label, parent, text, attributes: node.span, ..Element::default() });
        } else {
            pieces.push(node.span);
            length += node.span.end - node.span.start;
        }
    }
    Ok((elements, pieces))
}

impl Tree {
    fn group_children(&mut self) {
        let any = self.names.find("*");
        let mut counts = vec![0; self.names.count()];
        for parent in 0..self.elements.len() {
            let start = self.children.len();
            let mut child = parent as Id + 1;
            while child < self.elements[parent].end {
                self.children.push(child);
                child = self.element(child).end;
            }
            self.elements[parent].children = Span::new(start, self.children.len());
            let (group, elements) = (&self.children[start..], &mut self.elements);
            rank(group, elements, &mut counts, |element| (0, &mut element.among_all));
            rank(group, elements, &mut counts, |element| (element.name, &mut element.among_type));
            rank(group, elements, &mut counts, |element| (element.label, &mut element.among_label));
            for &child in group {
                let element = &mut elements[child as usize];
                if Some(element.label) == any {
                    element.among_label = element.among_all;
                }
            }
            self.children_by_name.extend_from_slice(group);
            self.children_by_name[start..].sort_by_key(|&child| elements[child as usize].name);
        }
    }
}

/// Ranks siblings among those with the same key. `counts` is all zeros before and after.
fn rank(group: &[Id], elements: &mut [Element], counts: &mut [u32], of: impl Fn(&mut Element) -> (Name, &mut Rank)) {
    for &child in group {
        let (key, rank) = of(&mut elements[child as usize]);
        counts[key as usize] += 1;
        rank.position = counts[key as usize];
    }
    for &child in group.iter().rev() {
        let (key, rank) = of(&mut elements[child as usize]);
        rank.of = counts[key as usize];
        if rank.position == 1 {
            counts[key as usize] = 0;
        }
    }
}
