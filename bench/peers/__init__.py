"""Tabwire beside Chrome DevTools MCP and Playwright MCP. All that is sent to them is scripted."""
