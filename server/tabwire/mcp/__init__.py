"""Offers the one tool to a coding agent, over MCP."""
