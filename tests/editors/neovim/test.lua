-- Edits a template in Neovim, through Neovim's own LSP client and commands.

local function wait(what, condition)
  assert(vim.wait(20000, condition, 10), 'timed out waiting for ' .. what)
  print('ok: ' .. what .. '\n')
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, false), '\n')
end

local function go_to(word)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(word) > 0, word .. ' is not in the buffer')
end

vim.lsp.config('cfnls', { cmd = { vim.env.CFNLS, 'server' } })
vim.lsp.enable('cfnls')

local file = vim.fn.tempname() .. ' [1].yaml'
vim.fn.writefile(vim.split([[
Mappings:
  Lookup:
    Logs:
      Host: LogStore.DomainName
Resources:
  LogStore:
    Type: AWS::S3::Bucket
    Properties:
      BucketName: logs
Outputs:
  Host:
    Description: é😀
    Value: !GetAtt
      Fn::FindInMap: [Lookup, Logs, Host]
]], '\n', { trimempty = true }), file)
vim.cmd.edit(vim.fn.fnameescape(file))

assert(vim.bo.filetype == 'yaml.cloudformation', vim.bo.filetype)

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end
wait('a diagnostic', function()
  return #errors() == 1 and errors()[1].message:find('not a map') ~= nil
end)

vim.ui.select = function(actions, _, choose)
  choose(actions[1])
end
vim.fn.cursor(errors()[1].lnum + 1, errors()[1].col + 1)
vim.lsp.buf.code_action({ context = { only = { 'quickfix' } }, apply = true })
wait('the GetAtt fix', function()
  return vim.bo.modified and #errors() == 0
end)

go_to('BucketName')
vim.lsp.buf.hover()
wait('a hover', function()
  local window = vim.b.lsp_floating_preview
  return window and text(vim.api.nvim_win_get_buf(window)):find('A change replaces the resource') ~= nil
end)

go_to('BucketName')
vim.fn.append('.', '      Versioni')
local client = vim.lsp.get_clients({ name = 'cfnls' })[1]
local place = { textDocument = vim.lsp.util.make_text_document_params(), position = { line = vim.fn.line('.'), character = 14 } }
local offers = client:request_sync('textDocument/completion', place, 20000, 0).result
assert(offers.items[1].label == 'VersioningConfiguration', vim.inspect(offers))
print('ok: a completion\n')
