"""What serving takes: the site around a bridge, access, limits and telemetry."""
