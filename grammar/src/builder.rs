use crate::document::{NodeData, flag};
use crate::{Document, Function, Kind, Node, NodeId, Span};

/// Writes a transform's output, in pre-order and a map's children as key, value, key, value.
///
/// Every node names the node of the input that it comes from, and takes its span.
pub struct Builder<'d> {
    input: &'d Document,
    output: Document,
    /// The open collections, each with the number of children so far.
    open: Vec<(usize, usize)>,
}

impl<'d> Builder<'d> {
    pub fn new(input: &'d Document) -> Self {
        let mut output = input.clone();
        output.nodes.clear();
        output.origins.clear();
        Self { input, output, open: Vec::new() }
    }

    pub fn node_count(&self) -> usize {
        self.output.nodes.len()
    }

    /// Copies `node` and all below it.
    pub fn copy(&mut self, node: Node<'d>) {
        self.push(*node.data(), node);
        for below in node.descendants().skip(1) {
            self.output.nodes.push(*below.data());
            self.output.origins.push(below.origin());
        }
    }

    /// Adds a generated scalar or null.
    pub fn scalar(&mut self, kind: Kind, text: &str, from: Node<'d>) {
        let start = self.output.decoded.len();
        self.output.decoded.push_str(text);
        let text = Span::new(start, start + text.len());
        self.push(NodeData { text, flags: flag::GENERATED | flag::DECODED, ..Self::generated(kind, from) }, from);
    }

    /// Opens a generated list or map.
    pub fn open(&mut self, kind: Kind, from: Node<'d>) {
        self.push(Self::generated(kind, from), from);
        self.open.push((self.node_count() - 1, 0));
    }

    /// Opens a copy of the list or map `node`, without its children.
    pub fn open_copy(&mut self, node: Node<'d>) {
        self.push(*node.data(), node);
        self.open.push((self.node_count() - 1, 0));
    }

    pub fn close(&mut self) {
        let Some((index, children)) = self.open.pop() else { return };
        self.output.nodes[index].size = (self.node_count() - index) as u32;
        let node = self.output.node(NodeId(index as u32));
        let call = node.all_entries().next().filter(|_| children == 2);
        self.output.nodes[index].function = call.and_then(|call| {
            Function::from_key(call.name())
                .filter(|&function| function != Function::Condition || call.value.is_scalar())
        });
    }

    pub fn finish(self) -> Document {
        self.output
    }

    fn generated(kind: Kind, from: Node<'d>) -> NodeData {
        NodeData { kind, flags: flag::GENERATED, function: None, text: Span::default(), size: 1, ..*from.data() }
    }

    fn push(&mut self, mut data: NodeData, from: Node<'d>) {
        debug_assert!(std::ptr::eq(from.document(), self.input));
        data.flags &= !(flag::KEY | flag::SHADOWED);
        data.up = 0;
        if let Some((parent, children)) = self.open.last_mut() {
            data.up = (self.output.nodes.len() - *parent) as u32;
            if self.output.nodes[*parent].kind == Kind::Map && children.is_multiple_of(2) {
                data.flags |= flag::KEY;
            }
            *children += 1;
        }
        self.output.nodes.push(data);
        self.output.origins.push(from.origin());
    }
}
