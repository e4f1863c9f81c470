; inherits: yaml

; Helix looks for each kind of query under the language's own name.
