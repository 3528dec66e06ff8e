"""Hook specifications and the plugin loader."""
