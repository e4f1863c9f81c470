; inherits: yaml

; Inline code is told by how it declares its handler, since `Runtime` may be a parameter or a global.

(block_mapping_pair
  key: (flow_node) @_key
  value: (block_node (block_scalar) @injection.content)
  (#any-of? @_key "ZipFile" "InlineCode" "Script")
  (#match? @injection.content " def [A-Za-z0-9_]+ *[(]")
  (#set! injection.language "python"))

(block_mapping_pair
  key: (flow_node) @_key
  value: (block_node (block_scalar) @injection.content)
  (#any-of? @_key "ZipFile" "InlineCode" "Script" "FunctionCode" "Code")
  (#match? @injection.content "exports[.]|module[.]exports|export (const|async|function|default) |function handler")
  (#not-match? @injection.content " def [A-Za-z0-9_]+ *[(]")
  (#set! injection.language "javascript"))

; User data and the files of cfn-init, however deep in Fn::Base64 and Fn::Sub.
((block_scalar) @injection.content
  (#match? @injection.content "^[|][-+0-9]*[[:space:]]+#! ?(/[a-z]+)*/(env )?(ba)?sh[[:space:]]")
  (#set! injection.language "bash"))
