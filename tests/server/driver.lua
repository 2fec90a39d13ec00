-- Runs in `nvim --headless`. Each line of standard input is a call as JSON, and is answered by one line of JSON.
local client
local calls = {}

local function marks()
  local found = {}
  for _, mark in ipairs(vim.diagnostic.get(0)) do
    local level = vim.diagnostic.severity[mark.severity]
    table.insert(found, { mark.lnum + 1, mark.col, level, mark.message })
  end
  return found
end

local function ask(method, params)
  params.textDocument = { uri = vim.uri_from_bufnr(0) }
  local reply = vim.lsp.buf_request_sync(0, method, params, 60000)[client]
  assert(not reply.error, vim.inspect(reply.error))
  return reply.result
end

function calls.start(command)
  local config = { name = "pacsym", cmd = command, root_dir = vim.fn.getcwd(), flags = { debounce_text_changes = 0 } }
  client = vim.lsp.start and vim.lsp.start(config, { attach = false }) or vim.lsp.start_client(config)
  assert(vim.wait(120000, function()
    local started = vim.lsp.get_client_by_id(client)
    return started and started.initialized
  end, 10), "the server did not start")
end

function calls.open(name)
  vim.cmd("hide edit " .. vim.fn.fnameescape(name))
  vim.lsp.buf_attach_client(0, client)
end

function calls.replace(first, last, lines)
  vim.api.nvim_buf_set_lines(0, first - 1, last, false, lines)
end

function calls.marks()
  vim.wait(10)
  return marks()
end

function calls.hover(line, character)
  local found = ask("textDocument/hover", { position = { line = line - 1, character = character } })
  return found and found.contents.value or ""
end

function calls.fix(line)
  local place = { line = line - 1, character = 0 }
  local actions = ask("textDocument/codeAction", { range = { start = place, ["end"] = place }, context = { diagnostics = {} } })
  vim.lsp.util.apply_workspace_edit(assert(actions[1], "no action is offered").edit, "utf-16")
  return vim.api.nvim_buf_get_lines(0, line - 1, line, false)[1]
end

function calls.command(text)
  vim.cmd(text)
end

for line in io.stdin:lines() do
  local call = vim.json.decode(line)
  local ok, result = pcall(calls[call[1]], unpack(call, 2))
  io.stdout:write(vim.json.encode({ ok, result == nil and vim.NIL or result }), "\n")
  io.stdout:flush()
end
vim.lsp.get_client_by_id(client).stop()
vim.wait(10000, function() return vim.lsp.get_client_by_id(client) == nil end, 10)
vim.cmd("qall!")
