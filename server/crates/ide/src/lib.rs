//! Answers an editor.
