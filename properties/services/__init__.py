"""Outside services that the operator has configured: MCP servers and Domain's API."""
