; inherits: yaml

; The patterns in these queries must mean the same to Vim, for Neovim, and to Rust, for Helix.

((tag) @function.builtin
  (#match? @function.builtin "^!(And|Base64|Cidr|Condition|Contains|EachMember(Equals|In)|Equals|FindInMap|Get(Att|AZs|StackOutput)|If|ImportValue|Join|Length|Not|Or|Ref(All)?|Select|Split|Sub|ToJsonString|Transform|ValueOf(All)?)$"))

(_
  key: (flow_node
    [
      (plain_scalar (string_scalar) @function.builtin)
      (single_quote_scalar) @function.builtin
      (double_quote_scalar) @function.builtin
    ])
  (#match? @function.builtin "^['\"]?(Fn::[A-Za-z0-9:]+|Ref)['\"]?$"))

((string_scalar) @constant.builtin
  (#match? @constant.builtin "^AWS::(AccountId|NoValue|NotificationARNs|Partition|Region|StackId|StackName|URLSuffix)$"))
