-- The server recognises templates itself, and is silent on other YAML and JSON.
return {
  cmd = { 'cfnls', 'server' },
  filetypes = { 'yaml', 'json', 'yaml.cloudformation', 'json.cloudformation' },
  root_markers = { { '.cfnlintrc', '.cfnlintrc.yaml', '.cfnlintrc.yml', '.git' }, 'samconfig.toml' },
}
