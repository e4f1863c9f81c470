-- Gives templates the file type `yaml.cloudformation` or `json.cloudformation`, by their content.
--
-- The server trusts that file type, so only top-level keys count: serverless.yml, CodeDeploy's
-- AppSpec and the output of the AWS CLI all mention the same words further in.

local LINES_READ = 2000

local function detect(_, buffer)
  if not buffer or buffer < 0 then
    return
  end
  local text = '\n' .. table.concat(vim.api.nvim_buf_get_lines(buffer, 0, LINES_READ, false), '\n')
  local first_json_key = text:match('^(%s*{%s*)"')
  local before_key = first_json_key and (first_json_key:match('\n[ \t]*$') or '^%s*{%s*') or '\n'
  local function has(key, value)
    return text:find(before_key .. '["\']?' .. key .. '["\']?%s*:' .. value)
  end
  if
    has('AWSTemplateFormatVersion', '')
    or has('Transform', '[%s%-%["\']*AWS::')
    or has('Resources', '%s*[{%w]') and text:find('Type["\']?%s*:%s*["\']?AWS::')
  then
    return first_json_key and 'json.cloudformation' or 'yaml.cloudformation'
  end
end

local patterns = {}
for _, extension in ipairs({ 'ya?ml', 'json', 'template', 'cfn' }) do
  patterns['.*%.' .. extension] = detect
end
vim.filetype.add({ pattern = patterns })
