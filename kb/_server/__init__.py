"""What `serve` puts around Datasette."""
