-- The server recognises templates itself, and is silent on other YAML and JSON.
return {
  cmd = { 'cfnls', 'server' },
  filetypes = { 'yaml', 'json', 'yaml.cloudformation', 'json.cloudformation' },
  root_markers = { { '.cfnlintrc', '.cfnlintrc.yaml', '.cfnlintrc.yml', '.git' }, 'samconfig.toml' },
  -- Taking `!Ref` or `Runtime` from the menu opens the menu of what may follow.
  capabilities = { experimental = { commands = { 'editor.action.triggerSuggest' } } },
  commands = {
    ['editor.action.triggerSuggest'] = function()
      vim.schedule(vim.lsp.completion.get)
    end,
  },
}
