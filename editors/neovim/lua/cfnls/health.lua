-- :checkhealth cfnls

local M = {}

local function check_executable(program)
  if vim.fn.executable(program) == 0 then
    local advice = "Install cfnls, or set vim.lsp.config('cfnls', { cmd = { '/path/to/cfnls', 'server' } })"
    return vim.health.error(program .. ' was not found', advice)
  end
  local run = vim.system({ program, '--version' }, { text = true }):wait(30000)
  if run.code == 0 and vim.startswith(run.stdout, 'cfnls ') then
    vim.health.ok(vim.trim(run.stdout) .. ' at ' .. vim.fn.exepath(program))
  else
    vim.health.error(program .. ' does not run as cfnls: ' .. vim.trim(run.stderr))
  end
end

function M.check()
  vim.health.start('cfnls')
  if vim.fn.has('nvim-0.11.2') == 0 then
    return vim.health.error('Neovim 0.11.2 or later is needed')
  end
  local command = vim.lsp.config.cfnls.cmd
  if type(command) == 'table' then
    check_executable(command[1])
  end
  if vim.lsp.is_enabled('cfnls') then
    vim.health.ok(('enabled, with %d running'):format(#vim.lsp.get_clients({ name = 'cfnls' })))
  else
    vim.health.warn('not enabled', "Add vim.lsp.enable('cfnls') to init.lua")
  end
  if not vim.treesitter.language.add('yaml') then
    vim.health.info('Inline code is highlighted only with tree-sitter parsers for yaml, python, javascript and bash')
  end
end

return M
