"""What `rulebinder serve` puts around Datasette."""
