"""What other tools write inside JSON, YAML and Markdown, with a module for each tool."""
