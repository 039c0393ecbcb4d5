-- Does a user's work in Neovim, and prints what it saw as JSON. The manual's set-up has been run before it.
local seen = {}
local function wait(what, done)
  assert(vim.wait(60000, done, 20), "gave up waiting for " .. what)
end

vim.cmd.edit("salt/site.sls")
local site = vim.api.nvim_get_current_buf()
wait("a diagnostic", function() return #vim.diagnostic.get(site) > 0 end)
seen.diagnostics = vim.tbl_map(function(each) return { each.lnum + 1, each.code } end, vim.diagnostic.get(site))

vim.fn.search("nginx")
vim.lsp.buf.definition()
wait("the jump", function() return vim.api.nvim_get_current_buf() ~= site end)
seen.definition = { vim.fn.expand("%:."), vim.fn.line(".") }

wait("the client", function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
vim.lsp.buf.rename("server")
wait("the rename", function() return vim.bo[site].modified end)
vim.cmd.wall()

vim.api.nvim_buf_set_lines(0, -1, -1, false, { "    - refr" })
local params = { textDocument = vim.lsp.util.make_text_document_params(), position = { line = vim.fn.line("$") - 1, character = 10 } }
local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/completion", params, 60000))
seen.completions = vim.tbl_map(function(each) return each.label end, answer.result)

io.stdout:write(vim.json.encode(seen))
vim.cmd("qall!")
