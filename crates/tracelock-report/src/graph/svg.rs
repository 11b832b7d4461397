//! The graph as a picture.

use std::io;

use layout::backends::svg::SVGWriter;
use layout::core::base::Orientation;
use layout::core::color::Color;
use layout::core::style::StyleAttr;
use layout::std_shapes::render::get_shape_size;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;

use super::Graph;
use crate::Sink;

/// Laying out takes more than quadratic time, and no one reads a larger picture.
pub const MAX_NODES: usize = 1000;
/// Above this, edges are left to cross, since untangling them takes longest of all.
const MAX_UNTANGLED: usize = 80;
const LINE_LENGTH: usize = 48;
const FONT_SIZE: usize = 14;

impl Graph<'_> {
    pub fn write_svg(&self, out: &mut Sink) -> io::Result<()> {
        let direction = Orientation::LeftToRight;
        let mut picture = VisualGraph::new(direction);
        let shorten = |line: String| match line.char_indices().nth(LINE_LENGTH) {
            Some((end, _)) => format!("{}…", &line[..end]),
            None => line,
        };
        let handles: Vec<_> = (self.nodes.iter())
            .map(|node| {
                let shape = ShapeKind::new_box(&node.lines().into_iter().map(shorten).collect::<Vec<_>>().join("\n"));
                let mut size = get_shape_size(direction, &shape, FONT_SIZE, false);
                // The library reckons with square letters.
                (size.x, size.y) = (size.x * 0.55 + 16., size.y + 8.);
                let style = StyleAttr::new(
                    Color::new(0x374151ff),
                    1,
                    Some(Color::new(node.colour() << 8 | 0xff)),
                    6,
                    FONT_SIZE,
                );
                picture.add_node(Element::create(shape, style, direction, size))
            })
            .collect();
        for (source, target, relation) in self.numbered_edges() {
            let mut arrow = Arrow::simple(relation);
            arrow.look.font_size = FONT_SIZE;
            picture.add_edge(arrow, handles[source], handles[target]);
        }
        let mut svg = SVGWriter::new();
        if !handles.is_empty() {
            picture.do_it(false, handles.len() > MAX_UNTANGLED, false, &mut svg);
        }
        writeln!(out, "{}", svg.finalize())
    }
}
