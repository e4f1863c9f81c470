use cfnls_grammar::{Function, Node, NodeId};

/// New content for an [`Edit`](crate::Edit), to be written in the style of its surroundings.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Nothing yet: the user is to fill it in.
    Null,
    Bool(bool),
    Integer(i64),
    /// A string, quoted only where it has to be.
    Text(String),
    List(Vec<Value>),
    Map(Vec<(String, Value)>),
    /// A function, in short form where that is legal.
    Call(Function, Box<Value>),
    /// A node of the document, with its spelling and comments.
    Written(NodeId),
}

impl Value {
    pub fn call(function: Function, argument: impl Into<Self>) -> Self {
        Self::Call(function, Box::new(argument.into()))
    }

    pub fn map<'k>(entries: impl IntoIterator<Item = (&'k str, Self)>) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<Node<'_>> for Value {
    fn from(node: Node<'_>) -> Self {
        Self::Written(node.origin())
    }
}

impl From<Vec<Self>> for Value {
    fn from(items: Vec<Self>) -> Self {
        Self::List(items)
    }
}
